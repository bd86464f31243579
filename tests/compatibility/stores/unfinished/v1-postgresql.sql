SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.weighin_refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'the log is append-only'; END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.ledgers (
    id integer NOT NULL,
    team text NOT NULL,
    method text NOT NULL,
    head bigint NOT NULL
);
CREATE SEQUENCE public.ledgers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.ledgers_id_seq OWNED BY public.ledgers.id;
CREATE TABLE public.log (
    seq bigint NOT NULL,
    ledger integer NOT NULL,
    "position" bigint NOT NULL,
    kind text NOT NULL,
    subject bigint,
    at double precision NOT NULL,
    decision_id text,
    fingerprint text,
    confidence double precision,
    search text,
    body text NOT NULL
);
CREATE SEQUENCE public.log_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.log_seq_seq OWNED BY public.log.seq;
CREATE TABLE public.receipts (
    fingerprint text NOT NULL,
    request text NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.reservations (
    id text NOT NULL,
    team text NOT NULL,
    amount double precision NOT NULL,
    expires double precision NOT NULL
);
CREATE TABLE public.snapshots (
    ledger integer NOT NULL,
    rule text NOT NULL,
    "position" bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.spending (
    team text NOT NULL,
    spent double precision NOT NULL
);
CREATE TABLE public.weighin_version (
    version_num character varying(32) NOT NULL
);
ALTER TABLE ONLY public.ledgers ALTER COLUMN id SET DEFAULT nextval('public.ledgers_id_seq'::regclass);
ALTER TABLE ONLY public.log ALTER COLUMN seq SET DEFAULT nextval('public.log_seq_seq'::regclass);
INSERT INTO public.ledgers VALUES (1, 'drf', 'drf', 0);
INSERT INTO public.ledgers VALUES (2, 'debate', 'debate', 0);
INSERT INTO public.ledgers VALUES (3, 'explained', 'debate', 1);
INSERT INTO public.ledgers VALUES (4, 'failed', 'majority', 8);
INSERT INTO public.log VALUES (1, 3, 1, 'decision', NULL, 1798206539.4342942, 'half', '537f469d132006a99ffe1a070870dc3b.1', 0.6666666666666666, 'half
general
42
what is 6 * 7?', '{"decision":{"id":"half","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":113,"output_tokens":10,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":113,"output_tokens":12,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"c","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":113,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}],"usage":{"calls":6,"input_tokens":339,"output_tokens":28,"cost":0.06,"cached_tokens":0,"estimated":true},"method":"debate","format":"math","domain":"general","notes":[]},"round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"half","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.0399},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"42","key":"42","seconds":0.0362},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0506}],[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.0268},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"42","key":"42","seconds":0.034},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0361}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"}}');
INSERT INTO public.log VALUES (2, 4, 1, 'decision', NULL, 1798206539.6688788, 'not rerun', NULL, 0, 'not rerun
general
none
two?', '{"decision":{"id":"not rerun","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"Two?","format":"text","id":"not rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.0083},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0049},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.0007}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (3, 4, 2, 'decision', NULL, 1798206539.676555, 'rerun', NULL, 0, 'rerun
general
none
one?', '{"decision":{"id":"rerun","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"One?","format":"text","id":"rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.0068},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0063},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.0044}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (4, 4, 3, 'feedback', 2, 1798206539.677585, NULL, NULL, NULL, NULL, '{"grades":{},"truth":"42","thumbs":null}');
INSERT INTO public.log VALUES (5, 4, 4, 'decision', NULL, 1798206539.8173394, 'not rerun', NULL, 0, 'not rerun
general
none
two?', '{"decision":{"id":"not rerun","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"Two?","format":"text","id":"not rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.0235},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0133},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.0101}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (6, 4, 5, 'decision', NULL, 1798206539.826329, 'rerun', '98f9c30e654d1d0b5a00dfd6edadb32e.1', 0.3333333333333333, 'rerun
general
42
one?', '{"decision":{"id":"rerun","answer":"42","agent":"a","confidence":0.3333333333333333,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":5,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"Score: 8\nSo it is 42.","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":5,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"c","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":5,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":15,"output_tokens":14,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"text","domain":"general","notes":[]},"round":{"task":{"prompt":"One?","format":"text","id":"rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.0297},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"Score: 8\nSo it is 42.","key":"score 8 so 42","seconds":0.0287},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0291}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (7, 4, 6, 'feedback', 5, 1798206539.831571, NULL, NULL, NULL, NULL, '{"grades":{"42":1.0,"score 8 so 42":1.0,"41":0.0},"truth":"42","thumbs":null}');
INSERT INTO public.log VALUES (8, 4, 7, 'decision', NULL, 1798206539.9684649, '49715b9c0f5848db', NULL, 0, '49715b9c0f5848db
general
none
twice?', '{"decision":{"id":"49715b9c0f5848db","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.6666666666666666,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.6666666666666666,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.3333333333333333,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"Twice?","format":"text","id":"","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.0447},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0522},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.0513}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (9, 4, 8, 'decision', NULL, 1798206540.020725, '99918bb233cc43a4', 'b55c749720430740b008979b57208797.2', 0.3333333333333333, '99918bb233cc43a4
general
42
twice?', '{"decision":{"id":"99918bb233cc43a4","answer":"42","agent":"a","confidence":0.3333333333333333,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.75,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":6,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"Score: 8\nSo it is 42.","weight":0.3333333333333333,"reputation":0.5,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":6,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"c","answer":"41","weight":0.3333333333333333,"reputation":0.25,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":6,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":18,"output_tokens":14,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"text","domain":"general","notes":[]},"round":{"task":{"prompt":"Twice?","format":"text","id":"","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.034},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"Score: 8\nSo it is 42.","key":"score 8 so 42","seconds":0.029},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0164}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.receipts VALUES ('610c464f10ce2bae32cba79b4f84d824.1', '["c","answer","95e6ceaebda4a567547103ba96c235f8"]', '{"text":"Answer: 41","usage":{"calls":1,"input_tokens":23,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('610c464f10ce2bae32cba79b4f84d824.1', '["a","answer","95e6ceaebda4a567547103ba96c235f8"]', '{"text":"Score: 9\nAnswer: 42","usage":{"calls":1,"input_tokens":23,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('610c464f10ce2bae32cba79b4f84d824.1', '["b","answer","95e6ceaebda4a567547103ba96c235f8"]', '{"text":"Score: 8\nSo it is 42.","usage":{"calls":1,"input_tokens":23,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('610c464f10ce2bae32cba79b4f84d824.1', '["a","rate","88b0f9ee92f2efba32e7e923549452c7"]', '{"text":"Score: 9\nAnswer: 42","usage":{"calls":1,"input_tokens":61,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('f833582dca91de1dc859aab6d5a21b49.1', '["a","answer","95e6ceaebda4a567547103ba96c235f8"]', '{"text":"Score: 9\nAnswer: 42","usage":{"calls":1,"input_tokens":23,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('f833582dca91de1dc859aab6d5a21b49.1', '["b","answer","95e6ceaebda4a567547103ba96c235f8"]', '{"text":"Score: 8\nSo it is 42.","usage":{"calls":1,"input_tokens":23,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('f833582dca91de1dc859aab6d5a21b49.1', '["c","answer","95e6ceaebda4a567547103ba96c235f8"]', '{"text":"Answer: 41","usage":{"calls":1,"input_tokens":23,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('f833582dca91de1dc859aab6d5a21b49.1', '["c","debate","f9b6d345db2f23419879a9dab439fcdb"]', '{"text":"Answer: 41","usage":{"calls":1,"input_tokens":90,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('7ab90a75b05d7177de1795f982493ba1', '["a","introspect","91224c8093f2a82ad2212e20f1b76928"]', '{"text":"Score: 9\nAnswer: 42","usage":{"calls":1,"input_tokens":138,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('9a56ae5e61d72bf09c7c3a5941cc5555', '["b","introspect","9b890301ae77a8483b8a3afcef8bf56d"]', '{"text":"Score: 8\nSo it is 42.","usage":{"calls":1,"input_tokens":139,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.reservations VALUES ('f80a5a9877ca4a9bab91becb168f6100', 'failed', 0.25, 1798206610.02823);
INSERT INTO public.spending VALUES ('drf', 0.04);
INSERT INTO public.spending VALUES ('debate', 0.04);
INSERT INTO public.spending VALUES ('explained', 0.08);
INSERT INTO public.spending VALUES ('failed', 0.03);
INSERT INTO public.weighin_version VALUES ('1');
SELECT pg_catalog.setval('public.ledgers_id_seq', 4, true);
SELECT pg_catalog.setval('public.log_seq_seq', 9, true);
ALTER TABLE ONLY public.ledgers
    ADD CONSTRAINT ledgers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.log
    ADD CONSTRAINT log_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (fingerprint, request);
ALTER TABLE ONLY public.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (ledger, rule, "position");
ALTER TABLE ONLY public.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (team);
ALTER TABLE ONLY public.weighin_version
    ADD CONSTRAINT weighin_version_pkc PRIMARY KEY (version_num);
CREATE UNIQUE INDEX ledgers_by_name ON public.ledgers USING btree (team, method);
CREATE INDEX log_by_confidence ON public.log USING btree (confidence, seq);
CREATE INDEX log_by_decision_id ON public.log USING btree (decision_id);
CREATE UNIQUE INDEX log_by_fingerprint ON public.log USING btree (ledger, fingerprint);
CREATE UNIQUE INDEX log_by_position ON public.log USING btree (ledger, "position");
CREATE INDEX log_by_subject ON public.log USING btree (ledger, subject);
CREATE TRIGGER log_no_change BEFORE DELETE OR UPDATE ON public.log FOR EACH STATEMENT EXECUTE FUNCTION public.weighin_refuse();
ALTER TABLE ONLY public.log
    ADD CONSTRAINT log_ledger_fkey FOREIGN KEY (ledger) REFERENCES public.ledgers(id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_ledger_fkey FOREIGN KEY (ledger) REFERENCES public.ledgers(id);

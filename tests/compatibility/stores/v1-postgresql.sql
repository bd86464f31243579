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
INSERT INTO public.ledgers VALUES (1, 'default', 'auto', 2);
INSERT INTO public.ledgers VALUES (2, 'default', 'drf', 3);
INSERT INTO public.ledgers VALUES (3, 'default', 'minirep', 2);
INSERT INTO public.ledgers VALUES (4, 'default', 'debate', 4);
INSERT INTO public.ledgers VALUES (5, 'default', 'majority', 4);
INSERT INTO public.log VALUES (1, 1, 1, 'decision', NULL, 1798195128.9686103, 'auto', NULL, 0.4825139484481947, 'auto
general
b
which is swiss?', '{"decision":{"id":"auto","answer":"B","agent":"b","confidence":0.4825139484481947,"status":"ok","agents":[{"name":"a","answer":"B","weight":0.3333333333333333,"reputation":0.46931705383767797,"notes":["no record yet"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":"B","weight":0.3333333333333333,"reputation":0.46931705383767797,"notes":["no record yet"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":"A","weight":0.3333333333333333,"reputation":0.4015828272254488,"notes":["no record yet"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"auto","format":"choice","domain":"general","notes":[]},"round":{"task":{"prompt":"Which is Swiss?","format":"choice","id":"auto","domain":"general","choices":["Oslo","Bern"],"settings":{}},"layers":[[{"agent":"a","text":"B","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"b","text":"Bern","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"\u00e7","text":"Oslo","group":"","answer":"A","key":"A","seconds":0.0}]],"seed":0,"ratings":[["a","\u00e7",0.1,0]],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (2, 2, 1, 'decision', NULL, 1798195128.9790094, 'drf', NULL, 0.625, 'drf
general
b
which is swiss?', '{"decision":{"id":"drf","answer":"B","agent":"b","confidence":0.625,"status":"ok","agents":[{"name":"a","answer":"B","weight":0.45454545454545453,"reputation":0.5,"notes":["unreviewed; weighed by reputation"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":"B","weight":0.45454545454545453,"reputation":0.5,"notes":["unreviewed; weighed by reputation"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":"A","weight":0.09090909090909091,"reputation":0.455,"notes":["rated 10/100 by a"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"drf","format":"choice","domain":"general","notes":[]},"round":{"task":{"prompt":"Which is Swiss?","format":"choice","id":"drf","domain":"general","choices":["Oslo","Bern"],"settings":{}},"layers":[[{"agent":"a","text":"B","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"b","text":"Bern","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"\u00e7","text":"Oslo","group":"","answer":"A","key":"A","seconds":0.0}]],"seed":0,"ratings":[["a","\u00e7",0.1,0]],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (3, 3, 1, 'decision', NULL, 1798195128.988963, 'minirep', NULL, 0.5925925925925926, 'minirep
general
b
which is swiss?', '{"decision":{"id":"minirep","answer":"B","agent":"b","confidence":0.5925925925925926,"status":"ok","agents":[{"name":"a","answer":"B","weight":0.34782608695652173,"reputation":0.5,"notes":["track record 0.50","backed by 50% of the other groups"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":"B","weight":0.34782608695652173,"reputation":0.5,"notes":["track record 0.50","backed by 50% of the other groups"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":"A","weight":0.30434782608695654,"reputation":0.40576923076923077,"notes":["track record 0.50","backed by 0% of the other groups"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"minirep","format":"choice","domain":"general","notes":["no verifier checked the answers: their quality is their support alone"]},"round":{"task":{"prompt":"Which is Swiss?","format":"choice","id":"minirep","domain":"general","choices":["Oslo","Bern"],"settings":{}},"layers":[[{"agent":"a","text":"B","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"b","text":"Bern","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"\u00e7","text":"Oslo","group":"","answer":"A","key":"A","seconds":0.0}]],"seed":0,"ratings":[["a","\u00e7",0.1,0]],"closeness":{},"signals":{"risk":{"a":0.0,"b":0.0,"\u00e7":0.0}},"notes":[]}}');
INSERT INTO public.log VALUES (4, 4, 1, 'decision', NULL, 1798195129.0050595, 'debate', NULL, 0.6666666666666666, 'debate
sums
42
what is 6 * 7?', '{"decision":{"id":"debate","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":109,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":108,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"\u00e7","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":108,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}],"usage":{"calls":6,"input_tokens":325,"output_tokens":18,"cost":0.06,"cached_tokens":0,"estimated":true},"method":"debate","format":"math","domain":"sums","notes":[]},"round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0012},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.001},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0008}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.001},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0009},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0007}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"}}');
INSERT INTO public.log VALUES (5, 5, 1, 'decision', NULL, 1798195129.013552, 'json', NULL, 0.6666666666666666, 'json
general
{''n'': 1}
count.', '{"decision":{"id":"json","answer":{"n":1},"agent":"b","confidence":0.6666666666666666,"status":"degraded","agents":[{"name":"a","answer":{"n":1},"weight":0.5,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":{"n":1},"weight":0.5,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":null,"weight":0.0,"reputation":0.5,"notes":["gave no reply"],"error":"gave no reply","usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"json","domain":"general","notes":[]},"round":{"task":{"prompt":"Count.","format":"json","id":"json","domain":"general","schema":{"type":"object"},"settings":{}},"layers":[[{"agent":"a","text":"{\"n\": 1}","group":"","answer":{"n":1},"key":"{\"n\":1}","seconds":0.0},{"agent":"b","text":"{\"n\": 1}","group":"","answer":{"n":1},"key":"{\"n\":1}","seconds":0.0},{"agent":"\u00e7","text":"","group":"","error":"gave no reply","seconds":0.0}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (6, 5, 2, 'feedback', 1, 1798195129.014663, NULL, NULL, NULL, NULL, '{"grades":{"{\"n\":1}":1.0},"truth":{"n":1},"thumbs":null}');
INSERT INTO public.log VALUES (7, 1, 2, 'feedback', 1, 1798195129.0251198, NULL, NULL, NULL, NULL, '{"grades":{"B":1.0,"A":0.0},"truth":"Bern","thumbs":null}');
INSERT INTO public.log VALUES (8, 2, 2, 'feedback', 1, 1798195129.030587, NULL, NULL, NULL, NULL, '{"grades":{"B":0.0,"A":1.0},"truth":"A","thumbs":null}');
INSERT INTO public.log VALUES (9, 2, 3, 'feedback', 1, 1798195129.0357041, NULL, NULL, NULL, NULL, '{"grades":{"B":1.0,"A":0.0},"truth":"B","thumbs":null}');
INSERT INTO public.log VALUES (10, 3, 2, 'feedback', 1, 1798195129.0407162, NULL, NULL, NULL, NULL, '{"grades":{"B":0.0},"truth":null,"thumbs":"down"}');
INSERT INTO public.log VALUES (11, 4, 2, 'explanation', 1, 1798195129.0640707, NULL, NULL, NULL, NULL, '{"by":"introspec","agent":"a","round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.001},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0008}],[{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0009},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0007}],[{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0014},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0012}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"},"usage":{"calls":2,"input_tokens":262,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.log VALUES (12, 4, 3, 'explanation', 1, 1798195129.07718, NULL, NULL, NULL, NULL, '{"by":"introspec","agent":"b","round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0012},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0008}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.001},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0007}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0025},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0014}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"},"usage":{"calls":2,"input_tokens":263,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.log VALUES (13, 4, 4, 'explanation', 1, 1798195129.080503, NULL, NULL, NULL, NULL, '{"by":"introspec","agent":"\u00e7","round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0012},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.001}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.001},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0009}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0021},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0013}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"},"usage":{"calls":2,"input_tokens":265,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.log VALUES (14, 5, 3, 'decision', NULL, 1798195129.1549823, 'row-0', '6cfac37d76e57c97cc5b00406fd3b195.1', 0.6666666666666666, 'row-0
general
42
what is 0 + 42?', '{"decision":{"id":"row-0","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.75,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.75,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"\u00e7","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":72,"output_tokens":9,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"math","domain":"general","notes":[]},"round":{"task":{"prompt":"What is 0 + 42?","format":"math","id":"row-0","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0209},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.019},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0216}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.log VALUES (15, 5, 4, 'decision', NULL, 1798195129.1769984, 'row-1', 'e14baae9d95e54b3ccc54320260e2417.1', 0.6666666666666666, 'row-1
general
42
what is 1 + 41?', '{"decision":{"id":"row-1","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.8,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.8,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"\u00e7","answer":"41","weight":0.3333333333333333,"reputation":0.25,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":72,"output_tokens":9,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"math","domain":"general","notes":[]},"round":{"task":{"prompt":"What is 1 + 41?","format":"math","id":"row-1","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0125},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0089},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0119}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO public.receipts VALUES ('a367c5c5807ec7c34e8a416988c5e309', '["a","introspect","c968e76130d025d618b2c98f91304c08"]', '{"text":"Answer: 42","usage":{"calls":1,"input_tokens":133,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('a367c5c5807ec7c34e8a416988c5e309', '["b","introspect","9fa7d04cc5689c0793175c365bef5495"]', '{"text":"So it is 42.","usage":{"calls":1,"input_tokens":132,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('875dfe511a81412e9406b529659b63a1.1', '["b","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]', '{"text":"So it is 42.","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.receipts VALUES ('875dfe511a81412e9406b529659b63a1.1', '["a","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]', '{"text":"Answer: 42","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO public.spending VALUES ('default', 0.08);
INSERT INTO public.weighin_version VALUES ('1');
SELECT pg_catalog.setval('public.ledgers_id_seq', 5, true);
SELECT pg_catalog.setval('public.log_seq_seq', 15, true);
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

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
CREATE TABLE public.allowances (
    owner text NOT NULL,
    team text NOT NULL,
    spent double precision NOT NULL,
    held double precision NOT NULL,
    expires double precision NOT NULL
);
CREATE TABLE public.audit_rows (
    seq bigint NOT NULL,
    audit text NOT NULL,
    lot bigint NOT NULL,
    confidence double precision,
    answer text
);
CREATE TABLE public.audits (
    id text NOT NULL,
    team text NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.claims (
    fingerprint text NOT NULL,
    owner text NOT NULL,
    expires double precision NOT NULL
);
CREATE TABLE public.decisions (
    seq bigint NOT NULL,
    team text NOT NULL,
    ledger integer NOT NULL,
    "position" bigint NOT NULL,
    ref text NOT NULL,
    id text NOT NULL,
    at double precision NOT NULL,
    domain text NOT NULL,
    confidence double precision NOT NULL,
    doubt double precision,
    feedback bigint,
    listed boolean NOT NULL,
    forgotten boolean NOT NULL,
    failed boolean NOT NULL,
    successor bigint,
    user_digest text,
    fingerprint text,
    content text,
    batch text,
    input bigint,
    line bigint,
    search text,
    threshold double precision
);
CREATE TABLE public.events (
    seq bigint NOT NULL,
    ledger integer NOT NULL,
    "position" bigint NOT NULL,
    kind text NOT NULL,
    subject bigint,
    at double precision NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.events_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.events_seq_seq OWNED BY public.events.seq;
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
CREATE TABLE public.receipts (
    fingerprint text NOT NULL,
    request text NOT NULL,
    body text NOT NULL,
    team text,
    about text,
    user_digest text,
    at double precision
);
CREATE TABLE public.roster (
    team text NOT NULL,
    agent text NOT NULL,
    model text NOT NULL,
    previous text
);
CREATE TABLE public.snapshots (
    ledger integer NOT NULL,
    rule text NOT NULL,
    "position" bigint NOT NULL,
    known bigint NOT NULL,
    size bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.spending (
    team text NOT NULL,
    spent double precision NOT NULL
);
CREATE TABLE public.texts (
    seq bigint NOT NULL,
    cells text,
    body text NOT NULL
);
CREATE TABLE public.weighin_version (
    version_num character varying(32) NOT NULL
);
ALTER TABLE ONLY public.events ALTER COLUMN seq SET DEFAULT nextval('public.events_seq_seq'::regclass);
ALTER TABLE ONLY public.ledgers ALTER COLUMN id SET DEFAULT nextval('public.ledgers_id_seq'::regclass);
INSERT INTO public.decisions VALUES (4, 'default', 4, 1, 'ref_1a2af6e39f6d9844f1f562b0', 'debate', 1798239566.3284886, 'sums', 0.6666666666666666, 0.6666666666666666, NULL, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'debate
sums
42
what is 6 * 7?', NULL);
INSERT INTO public.decisions VALUES (5, 'default', 5, 1, 'ref_1a2af6e3a15e03decb038c59', 'json', 1798239566.359683, 'general', 0.6666666666666666, NULL, 6, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'json
general
{''n'': 1}
count.', NULL);
INSERT INTO public.decisions VALUES (1, 'default', 1, 1, 'ref_1a2af6e398c0b5110244e926', 'auto', 1798239566.226286, 'general', 0.4627746364351861, NULL, 7, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'auto
general
b
which is swiss?', NULL);
INSERT INTO public.decisions VALUES (2, 'default', 2, 1, 'ref_1a2af6e39ba42711318a0658', 'drf', 1798239566.2696748, 'general', 0.625, NULL, 9, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'drf
general
b
which is swiss?', NULL);
INSERT INTO public.decisions VALUES (3, 'default', 3, 1, 'ref_1a2af6e39d61d43213d991d8', 'minirep', 1798239566.2975855, 'general', 0.5925925925925926, NULL, 10, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'minirep
general
b
which is swiss?', NULL);
INSERT INTO public.decisions VALUES (14, 'default', 5, 3, 'ref_1a2af6e3b01e21f7ef0311e0', 'row-0', 1798239566.6031137, 'general', 0.6666666666666666, 0.6666666666666666, NULL, true, false, false, NULL, NULL, '6cfac37d76e57c97cc5b00406fd3b195.1', '8f99ea7cd2fbb7f.1', '', 887027145857575119, 0, 'row-0
general
42
what is 0 + 42?', NULL);
INSERT INTO public.decisions VALUES (15, 'default', 5, 4, 'ref_1a2af6e3b266ddd02e0bce53', 'row-1', 1798239566.6381543, 'general', 0.6666666666666666, 0.6666666666666666, NULL, true, false, false, NULL, NULL, 'e14baae9d95e54b3ccc54320260e2417.1', 'c4517e791f4f69f.1', '', 887027145857575119, 1, 'row-1
general
42
what is 1 + 41?', NULL);
INSERT INTO public.decisions VALUES (16, 'eventful', 6, 1, 'ref_1a2af6e3cb9411cf3d0258cd', 'kept', 1798239567.0364938, 'general', 0.5555333333333333, 0.5555333333333333, NULL, true, false, false, NULL, 'b7c52a2a61aa13cd5e9047c8304c1604', NULL, NULL, NULL, NULL, NULL, 'kept
general
[''x'']
which?', NULL);
INSERT INTO public.decisions VALUES (18, 'eventful', 6, 3, 'ref_1a2af6e3cc959835973fb29f', 'erased', 1798239567.0510705, 'general', 0.5555333333333333, NULL, 19, false, true, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.events VALUES (1, 1, 1, 'decision', NULL, 1798239566.2286296, '{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2af6e398c0b5110244e926","id":"auto","method":"auto","seen":0,"key":1,"sources":["b","a"],"confidence":0.4627746364351861,"basis":0,"accepted":true,"weights":{"a":0.30607621113186034,"b":0.30607621113186034,"\u00e7":0.3878475777362793},"reputations":{"a":0.47931924246399227,"b":0.47931924246399227,"\u00e7":0.3851137716426178},"usage":{}}');
INSERT INTO public.events VALUES (2, 2, 1, 'decision', NULL, 1798239566.2702274, '{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2af6e39ba42711318a0658","id":"drf","method":"drf","seen":0,"key":1,"sources":["b","a"],"confidence":0.625,"basis":0,"accepted":true,"weights":{"a":0.45454545454545453,"b":0.45454545454545453,"\u00e7":0.09090909090909091},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.455},"usage":{}}');
INSERT INTO public.events VALUES (3, 3, 1, 'decision', NULL, 1798239566.2982016, '{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"signals":{"risk":{"a":0.0,"b":0.0,"\u00e7":0.0}},"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2af6e39d61d43213d991d8","id":"minirep","method":"minirep","seen":0,"key":1,"sources":["b","a"],"confidence":0.5925925925925926,"basis":0,"accepted":true,"weights":{"a":0.34782608695652173,"b":0.34782608695652173,"\u00e7":0.30434782608695654},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.40576923076923077},"usage":{}}');
INSERT INTO public.events VALUES (4, 4, 1, 'decision', NULL, 1798239566.328969, '{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0019,"key":1},{"agent":"b","group":"b","seconds":0.0013,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0008,"key":0}],[{"agent":"a","group":"a","seconds":0.0015,"key":1},{"agent":"b","group":"b","seconds":0.001,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}]],"revision":[1,"always"],"ref":"ref_1a2af6e39f6d9844f1f562b0","id":"debate","method":"debate","seen":0,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.3333333333333333},"usage":{"a":[2,109,6,0.02,0,true],"b":[2,108,6,0.02,0,true],"\u00e7":[2,108,6,0.02,0,true]},"openings":{"a":[1,23,3,0.01,0,true],"b":[1,23,3,0.01,0,true],"\u00e7":[1,23,3,0.01,0,true]}}');
INSERT INTO public.events VALUES (5, 5, 1, 'decision', NULL, 1798239566.3599477, '{"format":"json","domain":"general","choices":0,"seed":0,"lots":{"tie":3683167242923391926,"top k":6212783987778074521},"keys":1,"layers":[[{"agent":"a","key":0},{"agent":"b","key":0},{"agent":"\u00e7","failed":true}]],"ref":"ref_1a2af6e3a15e03decb038c59","id":"json","method":"majority","seen":0,"key":0,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.5,"b":0.5},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.5},"usage":{}}');
INSERT INTO public.events VALUES (6, 5, 2, 'feedback', 1, 1798239566.3613386, '{"grades":[1.0],"given_by":"row"}');
INSERT INTO public.events VALUES (7, 1, 2, 'feedback', 1, 1798239566.3781805, '{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO public.events VALUES (8, 2, 2, 'feedback', 1, 1798239566.3881416, '{"grades":[1.0,0.0],"given_by":"person"}');
INSERT INTO public.events VALUES (9, 2, 3, 'feedback', 1, 1798239566.3984647, '{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO public.events VALUES (10, 3, 2, 'feedback', 1, 1798239566.4119804, '{"grades":[null,0.0],"given_by":"person","thumbs":"down"}');
INSERT INTO public.events VALUES (11, 4, 2, 'explanation', 1, 1798239566.4484644, '{}');
INSERT INTO public.events VALUES (12, 4, 3, 'explanation', 1, 1798239566.4637392, '{}');
INSERT INTO public.events VALUES (13, 4, 4, 'explanation', 1, 1798239566.475721, '{}');
INSERT INTO public.events VALUES (14, 5, 3, 'decision', NULL, 1798239566.6036463, '{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":10951574549986408731,"top k":18438497646297985951},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0138,"key":1},{"agent":"b","group":"b","seconds":0.0139,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0139,"key":0}]],"ref":"ref_1a2af6e3b01e21f7ef0311e0","id":"row-0","method":"majority","seen":2,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.75,"b":0.75,"\u00e7":0.3333333333333333},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO public.events VALUES (15, 5, 4, 'decision', NULL, 1798239566.6385145, '{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":15801718477095865646,"top k":10370188431290920338},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0171,"key":1},{"agent":"b","group":"b","seconds":0.0172,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0172,"key":0}]],"ref":"ref_1a2af6e3b266ddd02e0bce53","id":"row-1","method":"majority","seen":3,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8,"b":0.8,"\u00e7":0.25},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO public.events VALUES (16, 6, 1, 'decision', NULL, 1798239567.0368278, '{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2af6e3cb9411cf3d0258cd","id":"kept","method":"majority","seen":0,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO public.events VALUES (17, 6, 2, 'feedback', 1, 1798239567.0401464, '{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO public.events VALUES (18, 6, 3, 'decision', NULL, 1798239567.0514524, '{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2af6e3cc959835973fb29f","id":"erased","method":"majority","seen":2,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO public.events VALUES (19, 6, 4, 'feedback', 3, 1798239567.0523474, '{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO public.events VALUES (20, 6, 5, 'feedback', 1, 1798239567.0652816, 'null');
INSERT INTO public.events VALUES (21, 6, 6, 'erasure', 3, 1798239567.080374, '{}');
INSERT INTO public.events VALUES (22, 6, 7, 'rename', 0, 1798239567.118196, '["\u00e7","d"]');
INSERT INTO public.ledgers VALUES (1, 'default', 'auto', 2);
INSERT INTO public.ledgers VALUES (2, 'default', 'drf', 3);
INSERT INTO public.ledgers VALUES (3, 'default', 'minirep', 2);
INSERT INTO public.ledgers VALUES (4, 'default', 'debate', 4);
INSERT INTO public.ledgers VALUES (5, 'default', 'majority', 4);
INSERT INTO public.ledgers VALUES (6, 'eventful', 'majority', 7);
INSERT INTO public.receipts VALUES ('875dfe511a81412e9406b529659b63a1.1', '["a","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]', '{"text":"Answer: 42","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}', 'default', 'row-2', NULL, 1798239566.6435642);
INSERT INTO public.receipts VALUES ('875dfe511a81412e9406b529659b63a1.1', '["b","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]', '{"text":"So it is 42.","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}', 'default', 'row-2', NULL, 1798239566.6435642);
INSERT INTO public.spending VALUES ('default', 0.08);
INSERT INTO public.texts VALUES (1, NULL, '{"task":{"prompt":"Which is Swiss?","id":"auto","choices":["Oslo","Bern"]},"keys":["A","B"],"layers":[[{"text":"B","answer":"B"},{"text":"Bern","answer":"B"},{"text":"Oslo","answer":"A"}]],"notes":[],"reasons":{"a":["its answer has a 46% chance","no record yet"],"b":["its answer has a 46% chance","no record yet"],"\u00e7":["its answer has a 29% chance","no record yet"]},"answer_notes":[]}');
INSERT INTO public.texts VALUES (2, NULL, '{"task":{"prompt":"Which is Swiss?","id":"drf","choices":["Oslo","Bern"]},"keys":["A","B"],"layers":[[{"text":"B","answer":"B"},{"text":"Bern","answer":"B"},{"text":"Oslo","answer":"A"}]],"notes":[],"reasons":{"a":["unreviewed; weighed by reputation"],"b":["unreviewed; weighed by reputation"],"\u00e7":["rated 10/100 by a"]},"answer_notes":[]}');
INSERT INTO public.texts VALUES (3, NULL, '{"task":{"prompt":"Which is Swiss?","id":"minirep","choices":["Oslo","Bern"]},"keys":["A","B"],"layers":[[{"text":"B","answer":"B"},{"text":"Bern","answer":"B"},{"text":"Oslo","answer":"A"}]],"notes":[],"reasons":{"a":["track record 0.50","backed by 50% of the other groups"],"b":["track record 0.50","backed by 50% of the other groups"],"\u00e7":["track record 0.50","backed by 0% of the other groups"]},"answer_notes":["no verifier checked the answers: their quality is their support alone"]}');
INSERT INTO public.texts VALUES (4, NULL, '{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO public.texts VALUES (5, NULL, '{"task":{"prompt":"Count.","id":"json","schema":{"type":"object"}},"keys":["{\"n\":1}"],"layers":[[{"text":"{\"n\": 1}","answer":{"n":1}},{"text":"{\"n\": 1}","answer":{"n":1}},{"error":"gave no reply"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"]},"answer_notes":[],"field_confidence":{"n":0.6667}}');
INSERT INTO public.texts VALUES (6, NULL, '{"n":1}');
INSERT INTO public.texts VALUES (7, NULL, '"Bern"');
INSERT INTO public.texts VALUES (8, NULL, '"A"');
INSERT INTO public.texts VALUES (9, NULL, '"B"');
INSERT INTO public.texts VALUES (11, NULL, '{"by":"introspec","agent":"a","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"b","group":"b","seconds":0.0013,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0008,"key":0}],[{"agent":"b","group":"b","seconds":0.001,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}],[{"agent":"b","group":"b","seconds":0.0011,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0008,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":262,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.texts VALUES (12, NULL, '{"by":"introspec","agent":"b","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0019,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0008,"key":0}],[{"agent":"a","group":"a","seconds":0.0015,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}],[{"agent":"a","group":"a","seconds":0.0056,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0013,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":263,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.texts VALUES (13, NULL, '{"by":"introspec","agent":"\u00e7","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":1,"layers":[[{"agent":"a","group":"a","seconds":0.0019,"key":0},{"agent":"b","group":"b","seconds":0.0013,"key":0}],[{"agent":"a","group":"a","seconds":0.0015,"key":0},{"agent":"b","group":"b","seconds":0.001,"key":0}],[{"agent":"a","group":"a","seconds":0.0033,"key":0},{"agent":"b","group":"b","seconds":0.0012,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":265,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.texts VALUES (14, '{"id":"row-0","prompt":"\u00000","format":"math"}', '{"task":{"prompt":"What is 0 + 42?","id":"row-0"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO public.texts VALUES (15, '{"id":"row-1","prompt":"\u00000","format":"math"}', '{"task":{"prompt":"What is 1 + 41?","id":"row-1"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO public.texts VALUES (16, NULL, '{"task":{"prompt":"Which?","id":"kept","choices":["w","x","y","z"]},"keys":["[\"w\",\"x\"]","[\"x\",\"y\"]","[\"x\",\"z\"]"],"layers":[[{"text":"x, y","answer":["x","y"]},{"text":"x, z","answer":["x","z"]},{"text":"x, w","answer":["w","x"]}]],"notes":[],"composed":[["x"],"x"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"user":"ann"}');
INSERT INTO public.texts VALUES (17, NULL, '"x"');
INSERT INTO public.weighin_version VALUES ('3');
SELECT pg_catalog.setval('public.events_seq_seq', 22, true);
SELECT pg_catalog.setval('public.ledgers_id_seq', 6, true);
ALTER TABLE ONLY public.allowances
    ADD CONSTRAINT allowances_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY public.audit_rows
    ADD CONSTRAINT audit_rows_pkey PRIMARY KEY (seq, audit);
ALTER TABLE ONLY public.audits
    ADD CONSTRAINT audits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (fingerprint);
ALTER TABLE ONLY public.decisions
    ADD CONSTRAINT decisions_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.ledgers
    ADD CONSTRAINT ledgers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (fingerprint, request);
ALTER TABLE ONLY public.roster
    ADD CONSTRAINT roster_pkey PRIMARY KEY (team, agent);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (ledger, rule, "position", known);
ALTER TABLE ONLY public.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (team);
ALTER TABLE ONLY public.texts
    ADD CONSTRAINT texts_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.weighin_version
    ADD CONSTRAINT weighin_version_pkc PRIMARY KEY (version_num);
CREATE INDEX audit_rows_by_lot ON public.audit_rows USING btree (audit, lot);
CREATE INDEX decisions_by_age ON public.decisions USING btree (team, listed, seq, ledger);
CREATE INDEX decisions_by_content ON public.decisions USING btree (content);
CREATE INDEX decisions_by_doubt ON public.decisions USING btree (team, doubt, seq, ledger);
CREATE UNIQUE INDEX decisions_by_fingerprint ON public.decisions USING btree (fingerprint);
CREATE INDEX decisions_by_id ON public.decisions USING btree (id);
CREATE UNIQUE INDEX decisions_by_ref ON public.decisions USING btree (ref);
CREATE UNIQUE INDEX events_by_position ON public.events USING btree (ledger, "position", subject);
CREATE INDEX events_by_subject ON public.events USING btree (ledger, subject);
CREATE UNIQUE INDEX ledgers_by_name ON public.ledgers USING btree (team, method);
CREATE TRIGGER events_no_change BEFORE DELETE OR UPDATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.weighin_refuse();
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_ledger_fkey FOREIGN KEY (ledger) REFERENCES public.ledgers(id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_ledger_fkey FOREIGN KEY (ledger) REFERENCES public.ledgers(id);

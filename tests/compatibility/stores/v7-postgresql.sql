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
CREATE TABLE public.alerts (
    webhook text NOT NULL,
    scope text NOT NULL,
    subject text NOT NULL,
    stands boolean NOT NULL,
    changed double precision NOT NULL,
    id text NOT NULL,
    body text NOT NULL,
    raised double precision NOT NULL,
    due double precision,
    is_held boolean NOT NULL,
    tries integer NOT NULL
);
CREATE TABLE public.allowances (
    owner text NOT NULL,
    team text NOT NULL,
    spent double precision NOT NULL,
    held double precision NOT NULL,
    expires double precision NOT NULL
);
CREATE TABLE public.api_keys (
    digest text NOT NULL,
    name text NOT NULL,
    server text NOT NULL,
    team text NOT NULL,
    role text NOT NULL,
    budget double precision,
    created double precision NOT NULL,
    revoked double precision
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
CREATE TABLE public.bills (
    team text NOT NULL,
    method text NOT NULL,
    domain text NOT NULL,
    purpose text NOT NULL,
    cost double precision NOT NULL,
    unpriced bigint NOT NULL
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
    threshold double precision,
    set_aside boolean,
    outcome text,
    correct boolean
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
CREATE TABLE public.search_index (
    seq bigint NOT NULL,
    words tsvector NOT NULL
);
CREATE TABLE public.sign_ins (
    digest text NOT NULL,
    api_key text,
    expires double precision NOT NULL
);
CREATE TABLE public.sign_outs (
    digest text NOT NULL,
    expires double precision NOT NULL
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
CREATE TABLE public.teams (
    name text NOT NULL,
    has_config boolean NOT NULL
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
INSERT INTO public.api_keys VALUES ('ea1f052d7eb93cc3e9aac6057413d702b6cd955926df4862d99254ce404c4888', 'kept', 'default', 'eventful', 'ask', 5, 1798605694.8808525, NULL);
INSERT INTO public.api_keys VALUES ('4348c58e1a5b3676aefc32301778e53af067d5ae4762d3db211328a2b2e41cc6', 'revoked', 'default', 'eventful', 'ask', 5, 1798605694.8837764, 1798605694.8862362);
INSERT INTO public.audit_rows VALUES (24, 'e892f15ad7ce678cd3b6757cdf9c61c2', 0, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (32, 'e892f15ad7ce678cd3b6757cdf9c61c2', 1, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (31, 'e892f15ad7ce678cd3b6757cdf9c61c2', 2, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (28, 'e892f15ad7ce678cd3b6757cdf9c61c2', 3, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (33, 'e892f15ad7ce678cd3b6757cdf9c61c2', 4, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (25, 'e892f15ad7ce678cd3b6757cdf9c61c2', 5, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (26, 'e892f15ad7ce678cd3b6757cdf9c61c2', 6, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (30, 'e892f15ad7ce678cd3b6757cdf9c61c2', 7, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (27, 'e892f15ad7ce678cd3b6757cdf9c61c2', 8, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (23, 'e892f15ad7ce678cd3b6757cdf9c61c2', 9, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (34, 'e892f15ad7ce678cd3b6757cdf9c61c2', 10, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audit_rows VALUES (29, 'e892f15ad7ce678cd3b6757cdf9c61c2', 11, 0.8666666666666667, '{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO public.audits VALUES ('e892f15ad7ce678cd3b6757cdf9c61c2', 'audited', '{"batch":null,"name":"c79efaff2b8f4e48","heads":{"7":12},"sizes":[8],"lessons":0,"taught":"f71be624039f50aca9a7938cbf69bcf2"}');
INSERT INTO public.bills VALUES ('default', 'debate', 'sums', 'answers', 0.06, 0);
INSERT INTO public.bills VALUES ('default', 'debate', 'sums', 'explanations', 0.06, 0);
INSERT INTO public.bills VALUES ('default', 'majority', 'general', 'answers', 0.06, 0);
INSERT INTO public.decisions VALUES (4, 'default', 4, 1, 'ref_1a2c540e53f5cd3223bb0631', 'debate', 1798605694.2723393, 'sums', 0.6666666666666666, 0.6666666666666666, NULL, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'debate
sums
42
what is 6 * 7?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (5, 'default', 5, 1, 'ref_1a2c540e54dbe2112591085a', 'json', 1798605694.2865996, 'general', 0.6666666666666666, NULL, 6, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'json
general
{''n'': 1}
count.', NULL, NULL, 'degraded', true);
INSERT INTO public.decisions VALUES (1, 'default', 1, 1, 'ref_1a2c540e515be1048ae360ea', 'auto', 1798605694.2318735, 'general', 0.4627746364351862, NULL, 7, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'auto
general
b
which is swiss?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (2, 'default', 2, 1, 'ref_1a2c540e525f729293e80a55', 'drf', 1798605694.246038, 'general', 0.625, NULL, 9, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'drf
general
b
which is swiss?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (3, 'default', 3, 1, 'ref_1a2c540e52f7170ac2e0a01e', 'minirep', 1798605694.2568781, 'general', 0.5925925925925926, NULL, 10, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'minirep
general
b
which is swiss?', NULL, NULL, 'ok', false);
INSERT INTO public.decisions VALUES (14, 'default', 5, 3, 'ref_1a2c540e5d21f333635d98e6', 'row-0', 1798605694.4230373, 'general', 0.6666666666666666, 0.6666666666666666, NULL, true, false, false, NULL, NULL, '6cfac37d76e57c97cc5b00406fd3b195.1', '8f99ea7cd2fbb7f.1', '', 887027145857575119, 0, 'row-0
general
42
what is 0 + 42?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (15, 'default', 5, 4, 'ref_1a2c540e5e1821c347afd20a', 'row-1', 1798605694.4370253, 'general', 0.6666666666666666, 0.6666666666666666, NULL, true, false, false, NULL, NULL, 'e14baae9d95e54b3ccc54320260e2417.1', 'c4517e791f4f69f.1', '', 887027145857575119, 1, 'row-1
general
42
what is 1 + 41?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (16, 'eventful', 6, 1, 'ref_1a2c540e670fcbbca95cd376', 'kept', 1798605694.5789394, 'general', 0.5555333333333333, 0.5555333333333333, NULL, true, false, false, NULL, 'b7c52a2a61aa13cd5e9047c8304c1604', NULL, NULL, NULL, NULL, NULL, 'kept
general
[''x'']
which?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (18, 'eventful', 6, 3, 'ref_1a2c540e679f3a6bdf5e38e0', 'erased', 1798605694.5861464, 'general', 0.5555333333333333, NULL, 19, false, true, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (23, 'audited', 7, 1, 'ref_1a2c540e6e64021e0ab946b7', '0', 1798605694.6970487, 'general', 0.8666666666666667, 0.8666666666666667, NULL, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0
general
4.333
essay 0?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (27, 'audited', 7, 5, 'ref_1a2c540e6fb3395af06fa17c', '4', 1798605694.7166865, 'general', 0.8666666666666667, 0.8666666666666667, NULL, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '4
general
4.333
essay 4?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (29, 'audited', 7, 7, 'ref_1a2c540e703c28b663e78b2e', '6', 1798605694.7249563, 'general', 0.8666666666666667, 0.8666666666666667, NULL, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '6
general
4.333
essay 6?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (34, 'audited', 7, 12, 'ref_1a2c540e717e1207065dbe0f', '11', 1798605694.7440221, 'general', 0.8666666666666667, 0.8666666666666667, NULL, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '11
general
4.333
essay 11?', NULL, NULL, 'ok', NULL);
INSERT INTO public.decisions VALUES (24, 'audited', 7, 2, 'ref_1a2c540e6ee14217574adf40', '1', 1798605694.7039213, 'general', 0.8666666666666667, NULL, 35, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '1
general
4.333
essay 1?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (32, 'audited', 7, 10, 'ref_1a2c540e70f8fd6d5eab1362', '9', 1798605694.7364523, 'general', 0.8666666666666667, NULL, 36, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '9
general
4.333
essay 9?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (31, 'audited', 7, 9, 'ref_1a2c540e70b2bde1ac178e0a', '8', 1798605694.7326171, 'general', 0.8666666666666667, NULL, 37, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '8
general
4.333
essay 8?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (28, 'audited', 7, 6, 'ref_1a2c540e6ff166f9b9a89117', '5', 1798605694.720914, 'general', 0.8666666666666667, NULL, 38, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '5
general
4.333
essay 5?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (33, 'audited', 7, 11, 'ref_1a2c540e713847eccaf29a62', '10', 1798605694.7402346, 'general', 0.8666666666666667, NULL, 39, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '10
general
4.333
essay 10?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (25, 'audited', 7, 3, 'ref_1a2c540e6f39bbfe2d2aee78', '2', 1798605694.7082105, 'general', 0.8666666666666667, NULL, 40, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2
general
4.333
essay 2?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (26, 'audited', 7, 4, 'ref_1a2c540e6f7555b459670c1c', '3', 1798605694.712497, 'general', 0.8666666666666667, NULL, 41, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '3
general
4.333
essay 3?', NULL, NULL, 'ok', true);
INSERT INTO public.decisions VALUES (30, 'audited', 7, 8, 'ref_1a2c540e707eaba3a50e5900', '7', 1798605694.728815, 'general', 0.8666666666666667, NULL, 42, true, false, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '7
general
4.333
essay 7?', NULL, NULL, 'ok', true);
INSERT INTO public.events VALUES (1, 1, 1, 'decision', NULL, 1798605694.2332227, '{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2c540e515be1048ae360ea","id":"auto","method":"auto","seen":0,"key":1,"sources":["b","a"],"confidence":0.4627746364351862,"basis":0,"accepted":true,"weights":{"a":0.3060762111318604,"b":0.3060762111318604,"\u00e7":0.3878475777362793},"reputations":{"a":0.4793192424639923,"b":0.4793192424639923,"\u00e7":0.3851137716426178},"usage":{}}');
INSERT INTO public.events VALUES (2, 2, 1, 'decision', NULL, 1798605694.2463706, '{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2c540e525f729293e80a55","id":"drf","method":"drf","seen":0,"key":1,"sources":["b","a"],"confidence":0.625,"basis":0,"accepted":true,"weights":{"a":0.45454545454545453,"b":0.45454545454545453,"\u00e7":0.09090909090909091},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.455},"usage":{}}');
INSERT INTO public.events VALUES (3, 3, 1, 'decision', NULL, 1798605694.2572372, '{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"signals":{"risk":{"a":0.0,"b":0.0,"\u00e7":0.0}},"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2c540e52f7170ac2e0a01e","id":"minirep","method":"minirep","seen":0,"key":1,"sources":["b","a"],"confidence":0.5925925925925926,"basis":0,"accepted":true,"weights":{"a":0.34782608695652173,"b":0.34782608695652173,"\u00e7":0.30434782608695654},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.40576923076923077},"usage":{}}');
INSERT INTO public.events VALUES (4, 4, 1, 'decision', NULL, 1798605694.2726603, '{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0009,"key":1},{"agent":"b","group":"b","seconds":0.0007,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0005,"key":0}],[{"agent":"a","group":"a","seconds":0.001,"key":1},{"agent":"b","group":"b","seconds":0.0008,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}]],"revision":[1,"always"],"ref":"ref_1a2c540e53f5cd3223bb0631","id":"debate","method":"debate","seen":0,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.3333333333333333},"usage":{"a":[2,109,6,0.02,0,true],"b":[2,108,6,0.02,0,true],"\u00e7":[2,108,6,0.02,0,true]},"openings":{"a":[1,23,3,0.01,0,true],"b":[1,23,3,0.01,0,true],"\u00e7":[1,23,3,0.01,0,true]}}');
INSERT INTO public.events VALUES (5, 5, 1, 'decision', NULL, 1798605694.2868533, '{"format":"json","domain":"general","choices":0,"seed":0,"lots":{"tie":3683167242923391926,"top k":6212783987778074521},"keys":1,"layers":[[{"agent":"a","key":0},{"agent":"b","key":0},{"agent":"\u00e7","failed":true}]],"ref":"ref_1a2c540e54dbe2112591085a","id":"json","method":"majority","seen":0,"key":0,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.5,"b":0.5},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.5},"usage":{}}');
INSERT INTO public.events VALUES (6, 5, 2, 'feedback', 1, 1798605694.287924, '{"grades":[1.0],"given_by":"row"}');
INSERT INTO public.events VALUES (7, 1, 2, 'feedback', 1, 1798605694.2968485, '{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO public.events VALUES (8, 2, 2, 'feedback', 1, 1798605694.3021317, '{"grades":[1.0,0.0],"given_by":"person"}');
INSERT INTO public.events VALUES (9, 2, 3, 'feedback', 1, 1798605694.3072302, '{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO public.events VALUES (10, 3, 2, 'feedback', 1, 1798605694.314264, '{"grades":[null,0.0],"given_by":"person","thumbs":"down"}');
INSERT INTO public.events VALUES (11, 4, 2, 'explanation', 1, 1798605694.3410687, '{}');
INSERT INTO public.events VALUES (12, 4, 3, 'explanation', 1, 1798605694.3477938, '{}');
INSERT INTO public.events VALUES (13, 4, 4, 'explanation', 1, 1798605694.3601847, '{}');
INSERT INTO public.events VALUES (14, 5, 3, 'decision', NULL, 1798605694.4234173, '{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":10951574549986408731,"top k":18438497646297985951},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.006,"key":1},{"agent":"b","group":"b","seconds":0.0064,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0065,"key":0}]],"ref":"ref_1a2c540e5d21f333635d98e6","id":"row-0","method":"majority","seen":2,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.75,"b":0.75,"\u00e7":0.3333333333333333},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO public.events VALUES (15, 5, 4, 'decision', NULL, 1798605694.4374275, '{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":15801718477095865646,"top k":10370188431290920338},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.004,"key":1},{"agent":"b","group":"b","seconds":0.004,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0041,"key":0}]],"ref":"ref_1a2c540e5e1821c347afd20a","id":"row-1","method":"majority","seen":3,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8,"b":0.8,"\u00e7":0.25},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO public.events VALUES (16, 6, 1, 'decision', NULL, 1798605694.5792139, '{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2c540e670fcbbca95cd376","id":"kept","method":"majority","seen":0,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO public.events VALUES (17, 6, 2, 'feedback', 1, 1798605694.5820336, '{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO public.events VALUES (18, 6, 3, 'decision', NULL, 1798605694.5864027, '{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2c540e679f3a6bdf5e38e0","id":"erased","method":"majority","seen":2,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO public.events VALUES (19, 6, 4, 'feedback', 3, 1798605694.5873668, '{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO public.events VALUES (20, 6, 5, 'feedback', 1, 1798605694.5961394, 'null');
INSERT INTO public.events VALUES (21, 6, 6, 'erasure', 3, 1798605694.6113586, '{}');
INSERT INTO public.events VALUES (22, 6, 7, 'rename', 0, 1798605694.6355867, '["\u00e7","d"]');
INSERT INTO public.events VALUES (23, 7, 1, 'decision', NULL, 1798605694.697396, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":18410259707949916740,"top k":17704675156516750300},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e6e64021e0ab946b7","id":"0","method":"majority","seen":0,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.6666666666666666,"b":0.5333333333333333,"\u00e7":0.6666666666666666},"usage":{}}');
INSERT INTO public.events VALUES (24, 7, 2, 'decision', NULL, 1798605694.7042563, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":17170563739034713631,"top k":14886105192469793413},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e6ee14217574adf40","id":"1","method":"majority","seen":1,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.75,"b":0.55,"\u00e7":0.75},"usage":{}}');
INSERT INTO public.events VALUES (25, 7, 3, 'decision', NULL, 1798605694.708483, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":7801117689653072104,"top k":2653186473104746085},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e6f39bbfe2d2aee78","id":"2","method":"majority","seen":2,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8,"b":0.5599999999999999,"\u00e7":0.8},"usage":{}}');
INSERT INTO public.events VALUES (26, 7, 4, 'decision', NULL, 1798605694.7127473, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":6003082730358390069,"top k":11600291585325379241},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e6f7555b459670c1c","id":"3","method":"majority","seen":3,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8333333333333334,"b":0.5666666666666667,"\u00e7":0.8333333333333334},"usage":{}}');
INSERT INTO public.events VALUES (27, 7, 5, 'decision', NULL, 1798605694.7169564, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":9329908024392001137,"top k":11680561000666263356},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e6fb3395af06fa17c","id":"4","method":"majority","seen":4,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8571428571428571,"b":0.5714285714285714,"\u00e7":0.8571428571428571},"usage":{}}');
INSERT INTO public.events VALUES (28, 7, 6, 'decision', NULL, 1798605694.721158, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":5025857471993665958,"top k":60752516431167937},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e6ff166f9b9a89117","id":"5","method":"majority","seen":5,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.875,"b":0.575,"\u00e7":0.875},"usage":{}}');
INSERT INTO public.events VALUES (29, 7, 7, 'decision', NULL, 1798605694.725195, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":15529599951886648977,"top k":16597377280842579888},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e703c28b663e78b2e","id":"6","method":"majority","seen":6,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8888888888888888,"b":0.5777777777777778,"\u00e7":0.8888888888888888},"usage":{}}');
INSERT INTO public.events VALUES (30, 7, 8, 'decision', NULL, 1798605694.7290497, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":13166581840374170164,"top k":10466982965185854302},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e707eaba3a50e5900","id":"7","method":"majority","seen":7,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9,"b":0.58,"\u00e7":0.9},"usage":{}}');
INSERT INTO public.events VALUES (31, 7, 9, 'decision', NULL, 1798605694.7328634, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":13218565826785205180,"top k":7010748882988290248},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e70b2bde1ac178e0a","id":"8","method":"majority","seen":8,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9090909090909091,"b":0.5818181818181818,"\u00e7":0.9090909090909091},"usage":{}}');
INSERT INTO public.events VALUES (32, 7, 10, 'decision', NULL, 1798605694.7366867, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":16029401019628591697,"top k":960198213494512157},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e70f8fd6d5eab1362","id":"9","method":"majority","seen":9,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9166666666666666,"b":0.5833333333333333,"\u00e7":0.9166666666666666},"usage":{}}');
INSERT INTO public.events VALUES (33, 7, 11, 'decision', NULL, 1798605694.7404964, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":7550976815826993737,"top k":1415797010578329917},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e713847eccaf29a62","id":"10","method":"majority","seen":10,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9230769230769231,"b":0.5846153846153845,"\u00e7":0.9230769230769231},"usage":{}}');
INSERT INTO public.events VALUES (34, 7, 12, 'decision', NULL, 1798605694.7442775, '{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":510454994563637445,"top k":830740770359858507},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e717e1207065dbe0f","id":"11","method":"majority","seen":11,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9285714285714286,"b":0.5857142857142856,"\u00e7":0.9285714285714286},"usage":{}}');
INSERT INTO public.events VALUES (35, 7, 13, 'feedback', 2, 1798605694.787542, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.events VALUES (36, 7, 14, 'feedback', 10, 1798605694.7926352, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.events VALUES (37, 7, 15, 'feedback', 9, 1798605694.7996693, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.events VALUES (38, 7, 16, 'feedback', 6, 1798605694.8042748, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.events VALUES (39, 7, 17, 'feedback', 11, 1798605694.8088157, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.events VALUES (40, 7, 18, 'feedback', 3, 1798605694.8132527, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.events VALUES (41, 7, 19, 'feedback', 4, 1798605694.8176165, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.events VALUES (42, 7, 20, 'feedback', 8, 1798605694.821854, '{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO public.ledgers VALUES (1, 'default', 'auto', 2);
INSERT INTO public.ledgers VALUES (2, 'default', 'drf', 3);
INSERT INTO public.ledgers VALUES (3, 'default', 'minirep', 2);
INSERT INTO public.ledgers VALUES (4, 'default', 'debate', 4);
INSERT INTO public.ledgers VALUES (5, 'default', 'majority', 4);
INSERT INTO public.ledgers VALUES (6, 'eventful', 'majority', 7);
INSERT INTO public.ledgers VALUES (7, 'audited', 'majority', 20);
INSERT INTO public.receipts VALUES ('875dfe511a81412e9406b529659b63a1.1', '["a","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]', '{"text":"Answer: 42","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false,"notes":[]}', 'default', 'row-2', NULL, 1798605694.43971);
INSERT INTO public.receipts VALUES ('875dfe511a81412e9406b529659b63a1.1', '["b","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]', '{"text":"So it is 42.","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false,"notes":[]}', 'default', 'row-2', NULL, 1798605694.43971);
INSERT INTO public.search_index VALUES (1, '''auto'':13 ''b'':3 ''bern'':1 ''general'':11 ''is'':8 ''oslo'':5 ''swiss'':9 ''which'':7 ''¶'':2,4,6,10,12,14');
INSERT INTO public.search_index VALUES (2, '''b'':3 ''bern'':1 ''drf'':13 ''general'':11 ''is'':8 ''oslo'':5 ''swiss'':9 ''which'':7 ''¶'':2,4,6,10,12,14');
INSERT INTO public.search_index VALUES (3, '''b'':3 ''bern'':1 ''general'':11 ''is'':8 ''minirep'':13 ''oslo'':5 ''swiss'':9 ''which'':7 ''¶'':2,4,6,10,12,14');
INSERT INTO public.search_index VALUES (4, '''42'':4,6 ''6'':10 ''7'':11 ''debate'':15 ''is'':3,9 ''it'':2 ''so'':1 ''sums'':13 ''what'':8 ''¶'':5,7,12,14,16');
INSERT INTO public.search_index VALUES (5, '''1'':2,4 ''count'':8 ''general'':10 ''json'':12 ''n'':1,6 ''¶'':3,5,7,9,11,13');
INSERT INTO public.search_index VALUES (14, '''0'':10,16 ''42'':4,6,11 ''general'':13 ''is'':3,9 ''it'':2 ''row'':15 ''so'':1 ''what'':8 ''¶'':5,7,12,14,17');
INSERT INTO public.search_index VALUES (15, '''1'':10,16 ''41'':11 ''42'':4,6 ''general'':13 ''is'':3,9 ''it'':2 ''row'':15 ''so'':1 ''what'':8 ''¶'':5,7,12,14,17');
INSERT INTO public.search_index VALUES (16, '''general'':11 ''kept'':13 ''w'':7 ''which'':9 ''x'':1 ''y'':5 ''z'':3 ''¶'':2,4,6,8,10,12,14');
INSERT INTO public.search_index VALUES (23, '''0'':4,8 ''4.333'':1 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (24, '''1'':4,8 ''4.333'':1 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (25, '''2'':4,8 ''4.333'':1 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (26, '''3'':4,8 ''4.333'':1 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (27, '''4'':4,8 ''4.333'':1 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (28, '''4.333'':1 ''5'':4,8 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (29, '''4.333'':1 ''6'':4,8 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (30, '''4.333'':1 ''7'':4,8 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (31, '''4.333'':1 ''8'':4,8 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (32, '''4.333'':1 ''9'':4,8 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (33, '''10'':4,8 ''4.333'':1 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
INSERT INTO public.search_index VALUES (34, '''11'':4,8 ''4.333'':1 ''essay'':3 ''general'':6 ''¶'':2,5,7,9');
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
INSERT INTO public.texts VALUES (11, NULL, '{"by":"introspec","agent":"b","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0009,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0005,"key":0}],[{"agent":"a","group":"a","seconds":0.001,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}],[{"agent":"a","group":"a","seconds":0.0036,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.003,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":263,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.texts VALUES (12, NULL, '{"by":"introspec","agent":"a","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"b","group":"b","seconds":0.0007,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0005,"key":0}],[{"agent":"b","group":"b","seconds":0.0008,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}],[{"agent":"b","group":"b","seconds":0.0027,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0013,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":262,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.texts VALUES (13, NULL, '{"by":"introspec","agent":"\u00e7","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":1,"layers":[[{"agent":"a","group":"a","seconds":0.0009,"key":0},{"agent":"b","group":"b","seconds":0.0007,"key":0}],[{"agent":"a","group":"a","seconds":0.001,"key":0},{"agent":"b","group":"b","seconds":0.0008,"key":0}],[{"agent":"a","group":"a","seconds":0.001,"key":0},{"agent":"b","group":"b","seconds":0.0007,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":265,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO public.texts VALUES (14, '{"id":"row-0","prompt":"\u00000","format":"math"}', '{"task":{"prompt":"What is 0 + 42?","id":"row-0"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO public.texts VALUES (15, '{"id":"row-1","prompt":"\u00000","format":"math"}', '{"task":{"prompt":"What is 1 + 41?","id":"row-1"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO public.texts VALUES (16, NULL, '{"task":{"prompt":"Which?","id":"kept","choices":["w","x","y","z"]},"keys":["[\"w\",\"x\"]","[\"x\",\"y\"]","[\"x\",\"z\"]"],"layers":[[{"text":"x, y","answer":["x","y"]},{"text":"x, z","answer":["x","z"]},{"text":"x, w","answer":["w","x"]}]],"notes":[],"composed":[["x"],"x"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"user":"ann"}');
INSERT INTO public.texts VALUES (17, NULL, '"x"');
INSERT INTO public.texts VALUES (23, NULL, '{"task":{"prompt":"Essay 0?","id":"0","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (24, NULL, '{"task":{"prompt":"Essay 1?","id":"1","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (25, NULL, '{"task":{"prompt":"Essay 2?","id":"2","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (26, NULL, '{"task":{"prompt":"Essay 3?","id":"3","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (27, NULL, '{"task":{"prompt":"Essay 4?","id":"4","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (28, NULL, '{"task":{"prompt":"Essay 5?","id":"5","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (29, NULL, '{"task":{"prompt":"Essay 6?","id":"6","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (30, NULL, '{"task":{"prompt":"Essay 7?","id":"7","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (31, NULL, '{"task":{"prompt":"Essay 8?","id":"8","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (32, NULL, '{"task":{"prompt":"Essay 9?","id":"9","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (33, NULL, '{"task":{"prompt":"Essay 10?","id":"10","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (34, NULL, '{"task":{"prompt":"Essay 11?","id":"11","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO public.texts VALUES (35, NULL, '4');
INSERT INTO public.texts VALUES (36, NULL, '4');
INSERT INTO public.texts VALUES (37, NULL, '4');
INSERT INTO public.texts VALUES (38, NULL, '4');
INSERT INTO public.texts VALUES (39, NULL, '4');
INSERT INTO public.texts VALUES (40, NULL, '4');
INSERT INTO public.texts VALUES (41, NULL, '4');
INSERT INTO public.texts VALUES (42, NULL, '4');
INSERT INTO public.weighin_version VALUES ('7');
SELECT pg_catalog.setval('public.events_seq_seq', 42, true);
SELECT pg_catalog.setval('public.ledgers_id_seq', 7, true);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (webhook, scope, subject);
ALTER TABLE ONLY public.allowances
    ADD CONSTRAINT allowances_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.audit_rows
    ADD CONSTRAINT audit_rows_pkey PRIMARY KEY (seq, audit);
ALTER TABLE ONLY public.audits
    ADD CONSTRAINT audits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bills
    ADD CONSTRAINT bills_pkey PRIMARY KEY (team, method, domain, purpose);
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
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.sign_outs
    ADD CONSTRAINT sign_outs_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (ledger, rule, "position", known);
ALTER TABLE ONLY public.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (team);
ALTER TABLE ONLY public.teams
    ADD CONSTRAINT teams_pkey PRIMARY KEY (name);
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
CREATE INDEX search_index_by_seq ON public.search_index USING btree (seq);
CREATE INDEX search_index_by_word ON public.search_index USING gin (words);
CREATE TRIGGER events_no_change BEFORE DELETE OR UPDATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.weighin_refuse();
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_ledger_fkey FOREIGN KEY (ledger) REFERENCES public.ledgers(id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_ledger_fkey FOREIGN KEY (ledger) REFERENCES public.ledgers(id);

BEGIN TRANSACTION;
CREATE TABLE ledgers (
	id INTEGER NOT NULL, 
	team TEXT NOT NULL, 
	method TEXT NOT NULL, 
	head BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledgers" VALUES(1,'drf','drf',0);
INSERT INTO "ledgers" VALUES(2,'debate','debate',0);
INSERT INTO "ledgers" VALUES(3,'explained','debate',2);
INSERT INTO "ledgers" VALUES(4,'failed','majority',8);
CREATE TABLE log (
	seq INTEGER NOT NULL, 
	ledger INTEGER NOT NULL, 
	position BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	subject BIGINT, 
	at DOUBLE NOT NULL, 
	decision_id TEXT, 
	fingerprint TEXT, 
	confidence DOUBLE, 
	search TEXT, 
	body TEXT NOT NULL, 
	PRIMARY KEY (seq), 
	FOREIGN KEY(ledger) REFERENCES ledgers (id)
);
INSERT INTO "log" VALUES(1,3,1,'decision',NULL,1.79820653667720484732e+09,'half','537f469d132006a99ffe1a070870dc3b.1',6.66666666666666629659e-01,'half
general
42
what is 6 * 7?','{"decision":{"id":"half","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":113,"output_tokens":10,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":113,"output_tokens":12,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"c","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":113,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}],"usage":{"calls":6,"input_tokens":339,"output_tokens":28,"cost":0.06,"cached_tokens":0,"estimated":true},"method":"debate","format":"math","domain":"general","notes":[]},"round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"half","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.018},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"42","key":"42","seconds":0.0227},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0233}],[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.0123},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"42","key":"42","seconds":0.0096},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0103}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"}}');
INSERT INTO "log" VALUES(2,3,2,'explanation',1,1.79820653671605730061e+09,NULL,NULL,NULL,NULL,'{"by":"introspec","agent":"a","round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"half","domain":"general","settings":{}},"layers":[[{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"42","key":"42","seconds":0.0227},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0233}],[{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"42","key":"42","seconds":0.0096},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0103}],[{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"42","key":"42","seconds":0.0136},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0172}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"},"usage":{"calls":2,"input_tokens":275,"output_tokens":9,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "log" VALUES(3,4,1,'decision',NULL,1.79820653684181165697e+09,'not rerun',NULL,0.0,'not rerun
general
none
two?','{"decision":{"id":"not rerun","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"Two?","format":"text","id":"not rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.0202},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0184},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.0159}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(4,4,2,'decision',NULL,1.7982065368483617306e+09,'rerun',NULL,0.0,'rerun
general
none
one?','{"decision":{"id":"rerun","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"One?","format":"text","id":"rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.0146},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0121},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.008}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(5,4,3,'feedback',2,1.79820653684872269629e+09,NULL,NULL,NULL,NULL,'{"grades":{},"truth":"42","thumbs":null}');
INSERT INTO "log" VALUES(6,4,4,'decision',NULL,1798206536.90527,'not rerun',NULL,0.0,'not rerun
general
none
two?','{"decision":{"id":"not rerun","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.5,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"Two?","format":"text","id":"not rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.012},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0114},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.0086}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(7,4,5,'decision',NULL,1.79820653691197752952e+09,'rerun','98f9c30e654d1d0b5a00dfd6edadb32e.1',3.33333333333333314829e-01,'rerun
general
42
one?','{"decision":{"id":"rerun","answer":"42","agent":"a","confidence":0.3333333333333333,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":5,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"Score: 8\nSo it is 42.","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":5,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"c","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":5,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":15,"output_tokens":14,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"text","domain":"general","notes":[]},"round":{"task":{"prompt":"One?","format":"text","id":"rerun","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.0046},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"Score: 8\nSo it is 42.","key":"score 8 so 42","seconds":0.0013},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0011}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(8,4,6,'feedback',5,1.79820653691276669504e+09,NULL,NULL,NULL,NULL,'{"grades":{"42":1.0,"score 8 so 42":1.0,"41":0.0},"truth":"42","thumbs":null}');
INSERT INTO "log" VALUES(9,4,7,'decision',NULL,1.79820653695445275307e+09,'a7e2cdb156ef4a3d',NULL,0.0,'a7e2cdb156ef4a3d
general
none
twice?','{"decision":{"id":"a7e2cdb156ef4a3d","answer":null,"agent":null,"confidence":0.0,"status":"no_answer","agents":[{"name":"a","answer":null,"weight":0.0,"reputation":0.6666666666666666,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":null,"weight":0.0,"reputation":0.6666666666666666,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"c","answer":null,"weight":0.0,"reputation":0.3333333333333333,"notes":["RuntimeError: down"],"error":"RuntimeError: down","usage":{"calls":1,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":3,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"text","domain":"general","notes":["every agent failed"]},"round":{"task":{"prompt":"Twice?","format":"text","id":"","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"","group":"a","error":"RuntimeError: down","seconds":0.0075},{"agent":"b","text":"","group":"b","error":"RuntimeError: down","seconds":0.0078},{"agent":"c","text":"","group":"c","error":"RuntimeError: down","seconds":0.0081}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(10,4,8,'decision',NULL,1.7982065369715976715e+09,'70e2f8c7afcc4c60','b55c749720430740b008979b57208797.2',3.33333333333333314829e-01,'70e2f8c7afcc4c60
general
42
twice?','{"decision":{"id":"70e2f8c7afcc4c60","answer":"42","agent":"a","confidence":0.3333333333333333,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.75,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":6,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"Score: 8\nSo it is 42.","weight":0.3333333333333333,"reputation":0.5,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":6,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"c","answer":"41","weight":0.3333333333333333,"reputation":0.25,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":6,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":18,"output_tokens":14,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"text","domain":"general","notes":[]},"round":{"task":{"prompt":"Twice?","format":"text","id":"","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Score: 9\nAnswer: 42","group":"a","answer":"42","key":"42","seconds":0.0082},{"agent":"b","text":"Score: 8\nSo it is 42.","group":"b","answer":"Score: 8\nSo it is 42.","key":"score 8 so 42","seconds":0.0086},{"agent":"c","text":"Answer: 41","group":"c","answer":"41","key":"41","seconds":0.0085}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
CREATE TABLE receipts (
	fingerprint TEXT NOT NULL, 
	request TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (fingerprint, request)
);
INSERT INTO "receipts" VALUES('610c464f10ce2bae32cba79b4f84d824.1','["c","answer","95e6ceaebda4a567547103ba96c235f8"]','{"text":"Answer: 41","usage":{"calls":1,"input_tokens":23,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('610c464f10ce2bae32cba79b4f84d824.1','["b","answer","95e6ceaebda4a567547103ba96c235f8"]','{"text":"Score: 8\nSo it is 42.","usage":{"calls":1,"input_tokens":23,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('610c464f10ce2bae32cba79b4f84d824.1','["a","answer","95e6ceaebda4a567547103ba96c235f8"]','{"text":"Score: 9\nAnswer: 42","usage":{"calls":1,"input_tokens":23,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('610c464f10ce2bae32cba79b4f84d824.1','["c","rate","235a92e4267b7f53424366751d6ddb4e"]','{"text":"Answer: 41","usage":{"calls":1,"input_tokens":63,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('f833582dca91de1dc859aab6d5a21b49.1','["a","answer","95e6ceaebda4a567547103ba96c235f8"]','{"text":"Score: 9\nAnswer: 42","usage":{"calls":1,"input_tokens":23,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('f833582dca91de1dc859aab6d5a21b49.1','["b","answer","95e6ceaebda4a567547103ba96c235f8"]','{"text":"Score: 8\nSo it is 42.","usage":{"calls":1,"input_tokens":23,"output_tokens":6,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('f833582dca91de1dc859aab6d5a21b49.1','["c","answer","95e6ceaebda4a567547103ba96c235f8"]','{"text":"Answer: 41","usage":{"calls":1,"input_tokens":23,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('f833582dca91de1dc859aab6d5a21b49.1','["a","debate","ba47466a26c83eeb28b744a3d80f66eb"]','{"text":"Score: 9\nAnswer: 42","usage":{"calls":1,"input_tokens":90,"output_tokens":5,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
CREATE TABLE reservations (
	id TEXT NOT NULL, 
	team TEXT NOT NULL, 
	amount DOUBLE NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "reservations" VALUES('6b895263037442979f6df5dc03a03519','failed',0.25,1.79820660697301530836e+09);
CREATE TABLE snapshots (
	ledger INTEGER NOT NULL, 
	rule TEXT NOT NULL, 
	position BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (ledger, rule, position), 
	FOREIGN KEY(ledger) REFERENCES ledgers (id)
);
CREATE TABLE spending (
	team TEXT NOT NULL, 
	spent DOUBLE NOT NULL, 
	PRIMARY KEY (team)
);
INSERT INTO "spending" VALUES('drf',0.04);
INSERT INTO "spending" VALUES('debate',0.04);
INSERT INTO "spending" VALUES('explained',0.08);
INSERT INTO "spending" VALUES('failed',0.03);
CREATE TABLE weighin_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT weighin_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "weighin_version" VALUES('1');
CREATE UNIQUE INDEX ledgers_by_name ON ledgers (team, method);
CREATE UNIQUE INDEX log_by_position ON log (ledger, position);
CREATE INDEX log_by_subject ON log (ledger, subject);
CREATE INDEX log_by_decision_id ON log (decision_id);
CREATE UNIQUE INDEX log_by_fingerprint ON log (ledger, fingerprint);
CREATE INDEX log_by_confidence ON log (confidence, seq);
CREATE TRIGGER log_no_update BEFORE update ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER log_no_delete BEFORE delete ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;

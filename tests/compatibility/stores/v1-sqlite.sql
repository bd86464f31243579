BEGIN TRANSACTION;
CREATE TABLE ledgers (
	id INTEGER NOT NULL, 
	team TEXT NOT NULL, 
	method TEXT NOT NULL, 
	head BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledgers" VALUES(1,'default','auto',2);
INSERT INTO "ledgers" VALUES(2,'default','drf',3);
INSERT INTO "ledgers" VALUES(3,'default','minirep',2);
INSERT INTO "ledgers" VALUES(4,'default','debate',4);
INSERT INTO "ledgers" VALUES(5,'default','majority',4);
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
INSERT INTO "log" VALUES(1,1,1,'decision',NULL,1.79819512666263771056e+09,'auto',NULL,4.8251394844819467389e-01,'auto
general
b
which is swiss?','{"decision":{"id":"auto","answer":"B","agent":"b","confidence":0.4825139484481947,"status":"ok","agents":[{"name":"a","answer":"B","weight":0.3333333333333333,"reputation":0.46931705383767797,"notes":["no record yet"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":"B","weight":0.3333333333333333,"reputation":0.46931705383767797,"notes":["no record yet"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":"A","weight":0.3333333333333333,"reputation":0.4015828272254488,"notes":["no record yet"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"auto","format":"choice","domain":"general","notes":[]},"round":{"task":{"prompt":"Which is Swiss?","format":"choice","id":"auto","domain":"general","choices":["Oslo","Bern"],"settings":{}},"layers":[[{"agent":"a","text":"B","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"b","text":"Bern","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"\u00e7","text":"Oslo","group":"","answer":"A","key":"A","seconds":0.0}]],"seed":0,"ratings":[["a","\u00e7",0.1,0]],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(2,2,1,'decision',NULL,1.79819512667121171947e+09,'drf',NULL,0.625,'drf
general
b
which is swiss?','{"decision":{"id":"drf","answer":"B","agent":"b","confidence":0.625,"status":"ok","agents":[{"name":"a","answer":"B","weight":0.45454545454545453,"reputation":0.5,"notes":["unreviewed; weighed by reputation"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":"B","weight":0.45454545454545453,"reputation":0.5,"notes":["unreviewed; weighed by reputation"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":"A","weight":0.09090909090909091,"reputation":0.455,"notes":["rated 10/100 by a"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"drf","format":"choice","domain":"general","notes":[]},"round":{"task":{"prompt":"Which is Swiss?","format":"choice","id":"drf","domain":"general","choices":["Oslo","Bern"],"settings":{}},"layers":[[{"agent":"a","text":"B","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"b","text":"Bern","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"\u00e7","text":"Oslo","group":"","answer":"A","key":"A","seconds":0.0}]],"seed":0,"ratings":[["a","\u00e7",0.1,0]],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(3,3,1,'decision',NULL,1.7981951269775040149e+09,'minirep',NULL,5.92592592592592559697e-01,'minirep
general
b
which is swiss?','{"decision":{"id":"minirep","answer":"B","agent":"b","confidence":0.5925925925925926,"status":"ok","agents":[{"name":"a","answer":"B","weight":0.34782608695652173,"reputation":0.5,"notes":["track record 0.50","backed by 50% of the other groups"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":"B","weight":0.34782608695652173,"reputation":0.5,"notes":["track record 0.50","backed by 50% of the other groups"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":"A","weight":0.30434782608695654,"reputation":0.40576923076923077,"notes":["track record 0.50","backed by 0% of the other groups"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"minirep","format":"choice","domain":"general","notes":["no verifier checked the answers: their quality is their support alone"]},"round":{"task":{"prompt":"Which is Swiss?","format":"choice","id":"minirep","domain":"general","choices":["Oslo","Bern"],"settings":{}},"layers":[[{"agent":"a","text":"B","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"b","text":"Bern","group":"","answer":"B","key":"B","seconds":0.0},{"agent":"\u00e7","text":"Oslo","group":"","answer":"A","key":"A","seconds":0.0}]],"seed":0,"ratings":[["a","\u00e7",0.1,0]],"closeness":{},"signals":{"risk":{"a":0.0,"b":0.0,"\u00e7":0.0}},"notes":[]}}');
INSERT INTO "log" VALUES(4,4,1,'decision',NULL,1.79819512701117920874e+09,'debate',NULL,6.66666666666666629659e-01,'debate
sums
42
what is 6 * 7?','{"decision":{"id":"debate","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":109,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":108,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}},{"name":"\u00e7","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":2,"input_tokens":108,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}],"usage":{"calls":6,"input_tokens":325,"output_tokens":18,"cost":0.06,"cached_tokens":0,"estimated":true},"method":"debate","format":"math","domain":"sums","notes":[]},"round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.001},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0008},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0006}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0014},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0011},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0006}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"}}');
INSERT INTO "log" VALUES(5,5,1,'decision',NULL,1.79819512723676848409e+09,'json',NULL,6.66666666666666629659e-01,'json
general
{''n'': 1}
count.','{"decision":{"id":"json","answer":{"n":1},"agent":"b","confidence":0.6666666666666666,"status":"degraded","agents":[{"name":"a","answer":{"n":1},"weight":0.5,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"b","answer":{"n":1},"weight":0.5,"reputation":0.6666666666666666,"notes":["equal vote"],"error":null,"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}},{"name":"\u00e7","answer":null,"weight":0.0,"reputation":0.5,"notes":["gave no reply"],"error":"gave no reply","usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false}}],"usage":{"calls":0,"input_tokens":0,"output_tokens":0,"cost":0.0,"cached_tokens":0,"estimated":false},"method":"majority","format":"json","domain":"general","notes":[]},"round":{"task":{"prompt":"Count.","format":"json","id":"json","domain":"general","schema":{"type":"object"},"settings":{}},"layers":[[{"agent":"a","text":"{\"n\": 1}","group":"","answer":{"n":1},"key":"{\"n\":1}","seconds":0.0},{"agent":"b","text":"{\"n\": 1}","group":"","answer":{"n":1},"key":"{\"n\":1}","seconds":0.0},{"agent":"\u00e7","text":"","group":"","error":"gave no reply","seconds":0.0}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(6,5,2,'feedback',1,1.79819512723718023293e+09,NULL,NULL,NULL,NULL,'{"grades":{"{\"n\":1}":1.0},"truth":{"n":1},"thumbs":null}');
INSERT INTO "log" VALUES(7,1,2,'feedback',1,1.79819512724296140665e+09,NULL,NULL,NULL,NULL,'{"grades":{"B":1.0,"A":0.0},"truth":"Bern","thumbs":null}');
INSERT INTO "log" VALUES(8,2,2,'feedback',1,1.79819512724577140801e+09,NULL,NULL,NULL,NULL,'{"grades":{"B":0.0,"A":1.0},"truth":"A","thumbs":null}');
INSERT INTO "log" VALUES(9,2,3,'feedback',1,1.79819512724849843972e+09,NULL,NULL,NULL,NULL,'{"grades":{"B":1.0,"A":0.0},"truth":"B","thumbs":null}');
INSERT INTO "log" VALUES(10,3,2,'feedback',1,1798195127.25094,NULL,NULL,NULL,NULL,'{"grades":{"B":0.0},"truth":null,"thumbs":"down"}');
INSERT INTO "log" VALUES(11,4,2,'explanation',1,1.79819512726730656622e+09,NULL,NULL,NULL,NULL,'{"by":"introspec","agent":"a","round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0008},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0006}],[{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0011},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0006}],[{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0024},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0022}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"},"usage":{"calls":2,"input_tokens":262,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "log" VALUES(12,4,3,'explanation',1,1.79819512726891112324e+09,NULL,NULL,NULL,NULL,'{"by":"introspec","agent":"b","round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.001},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0006}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0014},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0006}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0021},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0021}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"},"usage":{"calls":2,"input_tokens":263,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "log" VALUES(13,4,4,'explanation',1,1798195127.27001,NULL,NULL,NULL,NULL,'{"by":"introspec","agent":"\u00e7","round":{"task":{"prompt":"What is 6 * 7?","format":"math","id":"debate","domain":"sums","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.001},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0008}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0014},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0011}],[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0028},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0022}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[],"rounds":1,"debate":"always"},"usage":{"calls":2,"input_tokens":265,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "log" VALUES(14,5,3,'decision',NULL,1.79819512730953335764e+09,'row-0','6cfac37d76e57c97cc5b00406fd3b195.1',6.66666666666666629659e-01,'row-0
general
42
what is 0 + 42?','{"decision":{"id":"row-0","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.75,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.75,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"\u00e7","answer":"41","weight":0.3333333333333333,"reputation":0.3333333333333333,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":72,"output_tokens":9,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"math","domain":"general","notes":[]},"round":{"task":{"prompt":"What is 0 + 42?","format":"math","id":"row-0","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0092},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.01},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0107}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
INSERT INTO "log" VALUES(15,5,4,'decision',NULL,1.79819512732102370269e+09,'row-1','e14baae9d95e54b3ccc54320260e2417.1',6.66666666666666629659e-01,'row-1
general
42
what is 1 + 41?','{"decision":{"id":"row-1","answer":"42","agent":"b","confidence":0.6666666666666666,"status":"ok","agents":[{"name":"a","answer":"42","weight":0.3333333333333333,"reputation":0.8,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"b","answer":"42","weight":0.3333333333333333,"reputation":0.8,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}},{"name":"\u00e7","answer":"41","weight":0.3333333333333333,"reputation":0.25,"notes":["equal vote"],"error":null,"usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true}}],"usage":{"calls":3,"input_tokens":72,"output_tokens":9,"cost":0.03,"cached_tokens":0,"estimated":true},"method":"majority","format":"math","domain":"general","notes":[]},"round":{"task":{"prompt":"What is 1 + 41?","format":"math","id":"row-1","domain":"general","settings":{}},"layers":[[{"agent":"a","text":"Answer: 42","group":"a","answer":"42","key":"42","seconds":0.0054},{"agent":"b","text":"So it is 42.","group":"b","answer":"42","key":"42","seconds":0.0054},{"agent":"\u00e7","text":"Answer: 41","group":"\u00e7","answer":"41","key":"41","seconds":0.0061}]],"seed":0,"ratings":[],"closeness":{},"signals":{},"notes":[]}}');
CREATE TABLE receipts (
	fingerprint TEXT NOT NULL, 
	request TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (fingerprint, request)
);
INSERT INTO "receipts" VALUES('875dfe511a81412e9406b529659b63a1.1','["a","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]','{"text":"Answer: 42","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
INSERT INTO "receipts" VALUES('875dfe511a81412e9406b529659b63a1.1','["b","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]','{"text":"So it is 42.","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}');
CREATE TABLE reservations (
	id TEXT NOT NULL, 
	team TEXT NOT NULL, 
	amount DOUBLE NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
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
INSERT INTO "spending" VALUES('default',0.08);
CREATE TABLE weighin_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT weighin_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "weighin_version" VALUES('1');
CREATE UNIQUE INDEX ledgers_by_name ON ledgers (team, method);
CREATE INDEX log_by_confidence ON log (confidence, seq);
CREATE UNIQUE INDEX log_by_position ON log (ledger, position);
CREATE INDEX log_by_subject ON log (ledger, subject);
CREATE INDEX log_by_decision_id ON log (decision_id);
CREATE UNIQUE INDEX log_by_fingerprint ON log (ledger, fingerprint);
CREATE TRIGGER log_no_update BEFORE update ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER log_no_delete BEFORE delete ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;

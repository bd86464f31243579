BEGIN TRANSACTION;
CREATE TABLE allowances (
	owner TEXT NOT NULL, 
	team TEXT NOT NULL, 
	spent DOUBLE NOT NULL, 
	held DOUBLE NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (owner)
);
CREATE TABLE audit_rows (
	seq INTEGER NOT NULL, 
	audit TEXT NOT NULL, 
	lot BIGINT NOT NULL, 
	confidence DOUBLE, 
	answer TEXT, 
	PRIMARY KEY (seq, audit)
);
CREATE TABLE audits (
	id TEXT NOT NULL, 
	team TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE claims (
	fingerprint TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (fingerprint)
);
CREATE TABLE decisions (
	seq INTEGER NOT NULL, 
	team TEXT NOT NULL, 
	ledger INTEGER NOT NULL, 
	position BIGINT NOT NULL, 
	ref TEXT NOT NULL, 
	id TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	domain TEXT NOT NULL, 
	confidence DOUBLE NOT NULL, 
	doubt DOUBLE, 
	feedback BIGINT, 
	listed BOOLEAN NOT NULL, 
	forgotten BOOLEAN NOT NULL, 
	failed BOOLEAN NOT NULL, 
	successor BIGINT, 
	user_digest TEXT, 
	fingerprint TEXT, 
	content TEXT, 
	batch TEXT, 
	input BIGINT, 
	line BIGINT, 
	search TEXT, threshold DOUBLE, 
	PRIMARY KEY (seq)
);
INSERT INTO "decisions" VALUES(1,'default',1,1,'ref_1a2af6e303a688630f02fa87','auto',1.79823956383888697622e+09,'general',4.62774636435186126348e-01,NULL,7,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'auto
general
b
which is swiss?',NULL);
INSERT INTO "decisions" VALUES(2,'default',2,1,'ref_1a2af6e306d33a1aa3252757','drf',1.79823956388665366166e+09,'general',0.625,NULL,9,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'drf
general
b
which is swiss?',NULL);
INSERT INTO "decisions" VALUES(3,'default',3,1,'ref_1a2af6e30b869842a870cfc4','minirep',1.79823956396127438545e+09,'general',5.92592592592592559697e-01,NULL,10,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'minirep
general
b
which is swiss?',NULL);
INSERT INTO "decisions" VALUES(4,'default',4,1,'ref_1a2af6e30e8f398607716612','debate',1.79823956400926136976e+09,'sums',6.66666666666666629659e-01,6.66666666666666629659e-01,NULL,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'debate
sums
42
what is 6 * 7?',NULL);
INSERT INTO "decisions" VALUES(5,'default',5,1,'ref_1a2af6e31f9e1ec90e2bc8bb','json',1.79823956428198933601e+09,'general',6.66666666666666629659e-01,NULL,6,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'json
general
{''n'': 1}
count.',NULL);
INSERT INTO "decisions" VALUES(14,'default',5,3,'ref_1a2af6e3278ca443235bd7a5','row-0',1.79823956441081047059e+09,'general',6.66666666666666629659e-01,6.66666666666666629659e-01,NULL,1,0,0,NULL,NULL,'6cfac37d76e57c97cc5b00406fd3b195.1','8f99ea7cd2fbb7f.1','',887027145857575119,0,'row-0
general
42
what is 0 + 42?',NULL);
INSERT INTO "decisions" VALUES(15,'default',5,4,'ref_1a2af6e3281bc6e1d4e7103f','row-1',1.7982395644178478718e+09,'general',6.66666666666666629659e-01,6.66666666666666629659e-01,NULL,1,0,0,NULL,NULL,'e14baae9d95e54b3ccc54320260e2417.1','c4517e791f4f69f.1','',887027145857575119,1,'row-1
general
42
what is 1 + 41?',NULL);
INSERT INTO "decisions" VALUES(16,'eventful',6,1,'ref_1a2af6e32e43c4c4daa3af93','kept',1.79823956451913619038e+09,'general',5.55533333333333323444e-01,5.55533333333333323444e-01,NULL,1,0,0,NULL,'b7c52a2a61aa13cd5e9047c8304c1604',NULL,NULL,NULL,NULL,NULL,'kept
general
[''x'']
which?',NULL);
INSERT INTO "decisions" VALUES(18,'eventful',6,3,'ref_1a2af6e32eed9b32352288e3','erased',1.79823956452653598786e+09,'general',5.55533333333333323444e-01,NULL,19,0,1,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE events (
	seq INTEGER NOT NULL, 
	ledger INTEGER NOT NULL, 
	position BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	subject BIGINT, 
	at DOUBLE NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (seq), 
	FOREIGN KEY(ledger) REFERENCES ledgers (id)
);
INSERT INTO "events" VALUES(1,1,1,'decision',NULL,1.79823956384188151356e+09,'{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2af6e303a688630f02fa87","id":"auto","method":"auto","seen":0,"key":1,"sources":["b","a"],"confidence":0.4627746364351861,"basis":0,"accepted":true,"weights":{"a":0.30607621113186034,"b":0.30607621113186034,"\u00e7":0.3878475777362793},"reputations":{"a":0.47931924246399227,"b":0.47931924246399227,"\u00e7":0.3851137716426178},"usage":{}}');
INSERT INTO "events" VALUES(2,2,1,'decision',NULL,1.79823956388713693623e+09,'{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2af6e306d33a1aa3252757","id":"drf","method":"drf","seen":0,"key":1,"sources":["b","a"],"confidence":0.625,"basis":0,"accepted":true,"weights":{"a":0.45454545454545453,"b":0.45454545454545453,"\u00e7":0.09090909090909091},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.455},"usage":{}}');
INSERT INTO "events" VALUES(3,3,1,'decision',NULL,1.79823956396211242676e+09,'{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"signals":{"risk":{"a":0.0,"b":0.0,"\u00e7":0.0}},"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2af6e30b869842a870cfc4","id":"minirep","method":"minirep","seen":0,"key":1,"sources":["b","a"],"confidence":0.5925925925925926,"basis":0,"accepted":true,"weights":{"a":0.34782608695652173,"b":0.34782608695652173,"\u00e7":0.30434782608695654},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.40576923076923077},"usage":{}}');
INSERT INTO "events" VALUES(4,4,1,'decision',NULL,1798239564.00959,'{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.001,"key":1},{"agent":"b","group":"b","seconds":0.0008,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}],[{"agent":"a","group":"a","seconds":0.0011,"key":1},{"agent":"b","group":"b","seconds":0.0008,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}]],"revision":[1,"always"],"ref":"ref_1a2af6e30e8f398607716612","id":"debate","method":"debate","seen":0,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.3333333333333333},"usage":{"a":[2,109,6,0.02,0,true],"b":[2,108,6,0.02,0,true],"\u00e7":[2,108,6,0.02,0,true]},"openings":{"a":[1,23,3,0.01,0,true],"b":[1,23,3,0.01,0,true],"\u00e7":[1,23,3,0.01,0,true]}}');
INSERT INTO "events" VALUES(5,5,1,'decision',NULL,1.7982395642823145389e+09,'{"format":"json","domain":"general","choices":0,"seed":0,"lots":{"tie":3683167242923391926,"top k":6212783987778074521},"keys":1,"layers":[[{"agent":"a","key":0},{"agent":"b","key":0},{"agent":"\u00e7","failed":true}]],"ref":"ref_1a2af6e31f9e1ec90e2bc8bb","id":"json","method":"majority","seen":0,"key":0,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.5,"b":0.5},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.5},"usage":{}}');
INSERT INTO "events" VALUES(6,5,2,'feedback',1,1.79823956428247380256e+09,'{"grades":[1.0],"given_by":"row"}');
INSERT INTO "events" VALUES(7,1,2,'feedback',1,1.79823956430139803887e+09,'{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO "events" VALUES(8,2,2,'feedback',1,1.79823956430628538135e+09,'{"grades":[1.0,0.0],"given_by":"person"}');
INSERT INTO "events" VALUES(9,2,3,'feedback',1,1.79823956431015443803e+09,'{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO "events" VALUES(10,3,2,'feedback',1,1.79823956431373596187e+09,'{"grades":[null,0.0],"given_by":"person","thumbs":"down"}');
INSERT INTO "events" VALUES(11,4,2,'explanation',1,1.79823956434806251532e+09,'{}');
INSERT INTO "events" VALUES(12,4,3,'explanation',1,1.79823956434820985796e+09,'{}');
INSERT INTO "events" VALUES(13,4,4,'explanation',1,1.79823956434831762306e+09,'{}');
INSERT INTO "events" VALUES(14,5,3,'decision',NULL,1.79823956441121077538e+09,'{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":10951574549986408731,"top k":18438497646297985951},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0066,"key":1},{"agent":"b","group":"b","seconds":0.0088,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.009,"key":0}]],"ref":"ref_1a2af6e3278ca443235bd7a5","id":"row-0","method":"majority","seen":2,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.75,"b":0.75,"\u00e7":0.3333333333333333},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO "events" VALUES(15,5,4,'decision',NULL,1.79823956441819119453e+09,'{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":15801718477095865646,"top k":10370188431290920338},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0022,"key":1},{"agent":"b","group":"b","seconds":0.0023,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0024,"key":0}]],"ref":"ref_1a2af6e3281bc6e1d4e7103f","id":"row-1","method":"majority","seen":3,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8,"b":0.8,"\u00e7":0.25},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO "events" VALUES(16,6,1,'decision',NULL,1.79823956451969814299e+09,'{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2af6e32e43c4c4daa3af93","id":"kept","method":"majority","seen":0,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO "events" VALUES(17,6,2,'feedback',1,1.79823956452191543575e+09,'{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO "events" VALUES(18,6,3,'decision',NULL,1.79823956452674269673e+09,'{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2af6e32eed9b32352288e3","id":"erased","method":"majority","seen":2,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO "events" VALUES(19,6,4,'feedback',3,1.79823956452685356139e+09,'{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO "events" VALUES(20,6,5,'feedback',1,1.79823956453377628321e+09,'null');
INSERT INTO "events" VALUES(21,6,6,'erasure',3,1.798239564545987606e+09,'{}');
INSERT INTO "events" VALUES(22,6,7,'rename',0,1.79823956457255148882e+09,'["\u00e7","d"]');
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
INSERT INTO "ledgers" VALUES(6,'eventful','majority',7);
CREATE TABLE receipts (
	fingerprint TEXT NOT NULL, 
	request TEXT NOT NULL, 
	body TEXT NOT NULL, team TEXT, about TEXT, user_digest TEXT, at DOUBLE, 
	PRIMARY KEY (fingerprint, request)
);
INSERT INTO "receipts" VALUES('875dfe511a81412e9406b529659b63a1.1','["a","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]','{"text":"Answer: 42","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}','default','row-2',NULL,1.79823956441918611525e+09);
INSERT INTO "receipts" VALUES('875dfe511a81412e9406b529659b63a1.1','["b","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]','{"text":"So it is 42.","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false}','default','row-2',NULL,1.79823956441918611525e+09);
CREATE TABLE roster (
	team TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	model TEXT NOT NULL, 
	previous TEXT, 
	PRIMARY KEY (team, agent)
);
CREATE TABLE snapshots (
	ledger INTEGER NOT NULL, 
	rule TEXT NOT NULL, 
	position BIGINT NOT NULL, 
	known BIGINT NOT NULL, 
	size BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (ledger, rule, position, known), 
	FOREIGN KEY(ledger) REFERENCES ledgers (id)
);
CREATE TABLE spending (
	team TEXT NOT NULL, 
	spent DOUBLE NOT NULL, 
	PRIMARY KEY (team)
);
INSERT INTO "spending" VALUES('default',0.08);
CREATE TABLE texts (
	seq INTEGER NOT NULL, 
	cells TEXT, 
	body TEXT NOT NULL, 
	PRIMARY KEY (seq)
);
INSERT INTO "texts" VALUES(1,NULL,'{"task":{"prompt":"Which is Swiss?","id":"auto","choices":["Oslo","Bern"]},"keys":["A","B"],"layers":[[{"text":"B","answer":"B"},{"text":"Bern","answer":"B"},{"text":"Oslo","answer":"A"}]],"notes":[],"reasons":{"a":["its answer has a 46% chance","no record yet"],"b":["its answer has a 46% chance","no record yet"],"\u00e7":["its answer has a 29% chance","no record yet"]},"answer_notes":[]}');
INSERT INTO "texts" VALUES(2,NULL,'{"task":{"prompt":"Which is Swiss?","id":"drf","choices":["Oslo","Bern"]},"keys":["A","B"],"layers":[[{"text":"B","answer":"B"},{"text":"Bern","answer":"B"},{"text":"Oslo","answer":"A"}]],"notes":[],"reasons":{"a":["unreviewed; weighed by reputation"],"b":["unreviewed; weighed by reputation"],"\u00e7":["rated 10/100 by a"]},"answer_notes":[]}');
INSERT INTO "texts" VALUES(3,NULL,'{"task":{"prompt":"Which is Swiss?","id":"minirep","choices":["Oslo","Bern"]},"keys":["A","B"],"layers":[[{"text":"B","answer":"B"},{"text":"Bern","answer":"B"},{"text":"Oslo","answer":"A"}]],"notes":[],"reasons":{"a":["track record 0.50","backed by 50% of the other groups"],"b":["track record 0.50","backed by 50% of the other groups"],"\u00e7":["track record 0.50","backed by 0% of the other groups"]},"answer_notes":["no verifier checked the answers: their quality is their support alone"]}');
INSERT INTO "texts" VALUES(4,NULL,'{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO "texts" VALUES(5,NULL,'{"task":{"prompt":"Count.","id":"json","schema":{"type":"object"}},"keys":["{\"n\":1}"],"layers":[[{"text":"{\"n\": 1}","answer":{"n":1}},{"text":"{\"n\": 1}","answer":{"n":1}},{"error":"gave no reply"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"]},"answer_notes":[],"field_confidence":{"n":0.6667}}');
INSERT INTO "texts" VALUES(6,NULL,'{"n":1}');
INSERT INTO "texts" VALUES(7,NULL,'"Bern"');
INSERT INTO "texts" VALUES(8,NULL,'"A"');
INSERT INTO "texts" VALUES(9,NULL,'"B"');
INSERT INTO "texts" VALUES(11,NULL,'{"by":"introspec","agent":"a","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"b","group":"b","seconds":0.0008,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}],[{"agent":"b","group":"b","seconds":0.0008,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}],[{"agent":"b","group":"b","seconds":0.0052,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0046,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":262,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "texts" VALUES(12,NULL,'{"by":"introspec","agent":"b","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.001,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}],[{"agent":"a","group":"a","seconds":0.0011,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0006,"key":0}],[{"agent":"a","group":"a","seconds":0.0041,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0037,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":263,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "texts" VALUES(13,NULL,'{"by":"introspec","agent":"\u00e7","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":1,"layers":[[{"agent":"a","group":"a","seconds":0.001,"key":0},{"agent":"b","group":"b","seconds":0.0008,"key":0}],[{"agent":"a","group":"a","seconds":0.0011,"key":0},{"agent":"b","group":"b","seconds":0.0008,"key":0}],[{"agent":"a","group":"a","seconds":0.0034,"key":0},{"agent":"b","group":"b","seconds":0.0017,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":265,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "texts" VALUES(14,'{"id":"row-0","prompt":"\u00000","format":"math"}','{"task":{"prompt":"What is 0 + 42?","id":"row-0"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO "texts" VALUES(15,'{"id":"row-1","prompt":"\u00000","format":"math"}','{"task":{"prompt":"What is 1 + 41?","id":"row-1"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO "texts" VALUES(16,NULL,'{"task":{"prompt":"Which?","id":"kept","choices":["w","x","y","z"]},"keys":["[\"w\",\"x\"]","[\"x\",\"y\"]","[\"x\",\"z\"]"],"layers":[[{"text":"x, y","answer":["x","y"]},{"text":"x, z","answer":["x","z"]},{"text":"x, w","answer":["w","x"]}]],"notes":[],"composed":[["x"],"x"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"user":"ann"}');
INSERT INTO "texts" VALUES(17,NULL,'"x"');
CREATE TABLE weighin_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT weighin_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "weighin_version" VALUES('3');
CREATE UNIQUE INDEX ledgers_by_name ON ledgers (team, method);
CREATE INDEX events_by_subject ON events (ledger, subject);
CREATE UNIQUE INDEX events_by_position ON events (ledger, position, subject);
CREATE UNIQUE INDEX decisions_by_fingerprint ON decisions (fingerprint);
CREATE INDEX decisions_by_id ON decisions (id);
CREATE INDEX decisions_by_age ON decisions (team, listed, seq, ledger);
CREATE INDEX decisions_by_doubt ON decisions (team, doubt, seq, ledger);
CREATE UNIQUE INDEX decisions_by_ref ON decisions (ref);
CREATE INDEX decisions_by_content ON decisions (content);
CREATE INDEX audit_rows_by_lot ON audit_rows (audit, lot);
CREATE TRIGGER events_no_update BEFORE update ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_no_delete BEFORE delete ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;

BEGIN TRANSACTION;
CREATE TABLE alerts (
	webhook TEXT NOT NULL, 
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	stands BOOLEAN NOT NULL, 
	changed DOUBLE NOT NULL, 
	id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	raised DOUBLE NOT NULL, 
	due DOUBLE, 
	is_held BOOLEAN NOT NULL, 
	tries INTEGER NOT NULL, 
	PRIMARY KEY (webhook, scope, subject)
);
CREATE TABLE allowances (
	owner TEXT NOT NULL, 
	team TEXT NOT NULL, 
	spent DOUBLE NOT NULL, 
	held DOUBLE NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (owner)
);
CREATE TABLE api_keys (
	digest TEXT NOT NULL, 
	name TEXT NOT NULL, 
	server TEXT NOT NULL, 
	team TEXT NOT NULL, 
	role TEXT NOT NULL, 
	budget DOUBLE, 
	created DOUBLE NOT NULL, 
	revoked DOUBLE, 
	PRIMARY KEY (digest)
);
INSERT INTO "api_keys" VALUES('792bfce2aaaea9ee8f0963b84a8b79a123eca41777d2a0122164d2c5ac0c4dd8','kept','default','eventful','ask',5.0,1.79860569323627543449e+09,NULL);
INSERT INTO "api_keys" VALUES('d8e96b23d3fadca7301f46a9c8b4e7fc022b7150ffe28ca5d4d49b068e0ed47c','revoked','default','eventful','ask',5.0,1.79860569323847198485e+09,1.79860569323946595191e+09);
CREATE TABLE audit_rows (
	seq INTEGER NOT NULL, 
	audit TEXT NOT NULL, 
	lot BIGINT NOT NULL, 
	confidence DOUBLE, 
	answer TEXT, 
	PRIMARY KEY (seq, audit)
);
INSERT INTO "audit_rows" VALUES(24,'e892f15ad7ce678cd3b6757cdf9c61c2',0,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(32,'e892f15ad7ce678cd3b6757cdf9c61c2',1,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(31,'e892f15ad7ce678cd3b6757cdf9c61c2',2,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(28,'e892f15ad7ce678cd3b6757cdf9c61c2',3,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(33,'e892f15ad7ce678cd3b6757cdf9c61c2',4,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(25,'e892f15ad7ce678cd3b6757cdf9c61c2',5,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(26,'e892f15ad7ce678cd3b6757cdf9c61c2',6,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(30,'e892f15ad7ce678cd3b6757cdf9c61c2',7,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(27,'e892f15ad7ce678cd3b6757cdf9c61c2',8,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(23,'e892f15ad7ce678cd3b6757cdf9c61c2',9,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(34,'e892f15ad7ce678cd3b6757cdf9c61c2',10,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
INSERT INTO "audit_rows" VALUES(29,'e892f15ad7ce678cd3b6757cdf9c61c2',11,8.66666666666666696272e-01,'{"value":4.333,"text":"4.333","key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"notes":[],"basis":0,"spread":0.4714,"field_confidence":null,"dissent":[],"is_track_record":false}');
CREATE TABLE audits (
	id TEXT NOT NULL, 
	team TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "audits" VALUES('e892f15ad7ce678cd3b6757cdf9c61c2','audited','{"batch":null,"name":"38a9407761d7fbe4","heads":{"7":12},"sizes":[8],"lessons":0,"taught":"f71be624039f50aca9a7938cbf69bcf2"}');
CREATE TABLE bills (
	team TEXT NOT NULL, 
	method TEXT NOT NULL, 
	domain TEXT NOT NULL, 
	purpose TEXT NOT NULL, 
	cost DOUBLE NOT NULL, 
	unpriced BIGINT NOT NULL, 
	PRIMARY KEY (team, method, domain, purpose)
);
INSERT INTO "bills" VALUES('default','debate','sums','answers',0.06,0);
INSERT INTO "bills" VALUES('default','debate','sums','explanations',0.06,0);
INSERT INTO "bills" VALUES('default','majority','general','answers',0.06,0);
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
	search TEXT, threshold DOUBLE, set_aside BOOLEAN, outcome TEXT, correct BOOLEAN, 
	PRIMARY KEY (seq)
);
INSERT INTO "decisions" VALUES(1,'default',1,1,'ref_1a2c540de2871c140796904b','auto',1.7986056924619307518e+09,'general',4.62774636435186181859e-01,NULL,7,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'auto
general
b
which is swiss?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(2,'default',2,1,'ref_1a2c540de53edce0bf55f718','drf',1.7986056924995281696e+09,'general',0.625,NULL,9,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'drf
general
b
which is swiss?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(3,'default',3,1,'ref_1a2c540de7cf46272ac6902c','minirep',1.79860569254123497007e+09,'general',5.92592592592592559697e-01,NULL,10,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'minirep
general
b
which is swiss?',NULL,NULL,'ok',0);
INSERT INTO "decisions" VALUES(4,'default',4,1,'ref_1a2c540deebeb65c1aaf0736','debate',1.79860569265186929707e+09,'sums',6.66666666666666629659e-01,6.66666666666666629659e-01,NULL,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'debate
sums
42
what is 6 * 7?',NULL,NULL,'ok',NULL);
INSERT INTO "decisions" VALUES(5,'default',5,1,'ref_1a2c540df86f19c9a06782df','json',1.79860569280660367004e+09,'general',6.66666666666666629659e-01,NULL,6,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'json
general
{''n'': 1}
count.',NULL,NULL,'degraded',1);
INSERT INTO "decisions" VALUES(14,'default',5,3,'ref_1a2c540e00b62aa66d42f9e0','row-0',1.7986056929409739971e+09,'general',6.66666666666666629659e-01,6.66666666666666629659e-01,NULL,1,0,0,NULL,NULL,'6cfac37d76e57c97cc5b00406fd3b195.1','8f99ea7cd2fbb7f.1','',887027145857575119,0,'row-0
general
42
what is 0 + 42?',NULL,NULL,'ok',NULL);
INSERT INTO "decisions" VALUES(15,'default',5,4,'ref_1a2c540e0138088c238704aa','row-1',1.79860569294840192799e+09,'general',6.66666666666666629659e-01,6.66666666666666629659e-01,NULL,1,0,0,NULL,NULL,'e14baae9d95e54b3ccc54320260e2417.1','c4517e791f4f69f.1','',887027145857575119,1,'row-1
general
42
what is 1 + 41?',NULL,NULL,'ok',NULL);
INSERT INTO "decisions" VALUES(16,'eventful',6,1,'ref_1a2c540e05da21b1da468bce','kept',1.79860569302265453335e+09,'general',5.55533333333333323444e-01,5.55533333333333323444e-01,NULL,1,0,0,NULL,'b7c52a2a61aa13cd5e9047c8304c1604',NULL,NULL,NULL,NULL,NULL,'kept
general
[''x'']
which?',NULL,NULL,'ok',NULL);
INSERT INTO "decisions" VALUES(18,'eventful',6,3,'ref_1a2c540e06207010e30354ca','erased',1.79860569302708935739e+09,'general',5.55533333333333323444e-01,NULL,19,0,1,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(23,'audited',7,1,'ref_1a2c540e0c26a7495a7c47b2','0',1.79860569312300944328e+09,'general',8.66666666666666696272e-01,8.66666666666666696272e-01,NULL,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'0
general
4.333
essay 0?',NULL,NULL,'ok',NULL);
INSERT INTO "decisions" VALUES(24,'audited',7,2,'ref_1a2c540e0c695060cb18541b','1',1.79860569312663888929e+09,'general',8.66666666666666696272e-01,NULL,35,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'1
general
4.333
essay 1?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(25,'audited',7,3,'ref_1a2c540e0cc8e5aad09fb1ed','2',1.79860569313260817525e+09,'general',8.66666666666666696272e-01,NULL,40,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2
general
4.333
essay 2?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(26,'audited',7,4,'ref_1a2c540e0d06178f181e86af','3',1.79860569313692355156e+09,'general',8.66666666666666696272e-01,NULL,41,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'3
general
4.333
essay 3?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(27,'audited',7,5,'ref_1a2c540e0d2dabf6b421bc27','4',1.79860569313901019102e+09,'general',8.66666666666666696272e-01,8.66666666666666696272e-01,NULL,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'4
general
4.333
essay 4?',NULL,NULL,'ok',NULL);
INSERT INTO "decisions" VALUES(28,'audited',7,6,'ref_1a2c540e0d44c3dd8ff5bf8a','5',1.79860569314103293419e+09,'general',8.66666666666666696272e-01,NULL,38,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'5
general
4.333
essay 5?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(29,'audited',7,7,'ref_1a2c540e0d664676f248bd19','6',1.79860569314302229881e+09,'general',8.66666666666666696272e-01,8.66666666666666696272e-01,NULL,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'6
general
4.333
essay 6?',NULL,NULL,'ok',NULL);
INSERT INTO "decisions" VALUES(30,'audited',7,8,'ref_1a2c540e0d808f8df0778f90','7',1.79860569314502239226e+09,'general',8.66666666666666696272e-01,NULL,42,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'7
general
4.333
essay 7?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(31,'audited',7,9,'ref_1a2c540e0da154b8d780797e','8',1.79860569314701414104e+09,'general',8.66666666666666696272e-01,NULL,37,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'8
general
4.333
essay 8?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(32,'audited',7,10,'ref_1a2c540e0dc1c6c27f80ce24','9',1.79860569314888191225e+09,'general',8.66666666666666696272e-01,NULL,36,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'9
general
4.333
essay 9?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(33,'audited',7,11,'ref_1a2c540e0dea7c156a2b905a','10',1.79860569315107727056e+09,'general',8.66666666666666696272e-01,NULL,39,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'10
general
4.333
essay 10?',NULL,NULL,'ok',1);
INSERT INTO "decisions" VALUES(34,'audited',7,12,'ref_1a2c540e0e0cbacd222cad1b','11',1.7986056931528682708e+09,'general',8.66666666666666696272e-01,8.66666666666666696272e-01,NULL,1,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'11
general
4.333
essay 11?',NULL,NULL,'ok',NULL);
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
INSERT INTO "events" VALUES(1,1,1,'decision',NULL,1.79860569246739339832e+09,'{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2c540de2871c140796904b","id":"auto","method":"auto","seen":0,"key":1,"sources":["b","a"],"confidence":0.4627746364351862,"basis":0,"accepted":true,"weights":{"a":0.3060762111318604,"b":0.3060762111318604,"\u00e7":0.3878475777362793},"reputations":{"a":0.4793192424639923,"b":0.4793192424639923,"\u00e7":0.3851137716426178},"usage":{}}');
INSERT INTO "events" VALUES(2,2,1,'decision',NULL,1.7986056924999051094e+09,'{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2c540de53edce0bf55f718","id":"drf","method":"drf","seen":0,"key":1,"sources":["b","a"],"confidence":0.625,"basis":0,"accepted":true,"weights":{"a":0.45454545454545453,"b":0.45454545454545453,"\u00e7":0.09090909090909091},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.455},"usage":{}}');
INSERT INTO "events" VALUES(3,3,1,'decision',NULL,1.79860569254169774052e+09,'{"format":"choice","domain":"general","choices":2,"seed":0,"lots":{"tie":15903065097521036098,"top k":4213989664385064656},"keys":2,"layers":[[{"agent":"a","key":1},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"ratings":[["a","\u00e7",0.1,0]],"signals":{"risk":{"a":0.0,"b":0.0,"\u00e7":0.0}},"labels":["bbe9f1169c2de923",2,[1,0]],"ref":"ref_1a2c540de7cf46272ac6902c","id":"minirep","method":"minirep","seen":0,"key":1,"sources":["b","a"],"confidence":0.5925925925925926,"basis":0,"accepted":true,"weights":{"a":0.34782608695652173,"b":0.34782608695652173,"\u00e7":0.30434782608695654},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.40576923076923077},"usage":{}}');
INSERT INTO "events" VALUES(4,4,1,'decision',NULL,1.79860569265234732623e+09,'{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0011,"key":1},{"agent":"b","group":"b","seconds":0.0009,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}],[{"agent":"a","group":"a","seconds":0.0014,"key":1},{"agent":"b","group":"b","seconds":0.0011,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}]],"revision":[1,"always"],"ref":"ref_1a2c540deebeb65c1aaf0736","id":"debate","method":"debate","seen":0,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.3333333333333333},"usage":{"a":[2,109,6,0.02,0,true],"b":[2,108,6,0.02,0,true],"\u00e7":[2,108,6,0.02,0,true]},"openings":{"a":[1,23,3,0.01,0,true],"b":[1,23,3,0.01,0,true],"\u00e7":[1,23,3,0.01,0,true]}}');
INSERT INTO "events" VALUES(5,5,1,'decision',NULL,1.79860569280690574646e+09,'{"format":"json","domain":"general","choices":0,"seed":0,"lots":{"tie":3683167242923391926,"top k":6212783987778074521},"keys":1,"layers":[[{"agent":"a","key":0},{"agent":"b","key":0},{"agent":"\u00e7","failed":true}]],"ref":"ref_1a2c540df86f19c9a06782df","id":"json","method":"majority","seen":0,"key":0,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.5,"b":0.5},"reputations":{"a":0.6666666666666666,"b":0.6666666666666666,"\u00e7":0.5},"usage":{}}');
INSERT INTO "events" VALUES(6,5,2,'feedback',1,1.79860569280721950538e+09,'{"grades":[1.0],"given_by":"row"}');
INSERT INTO "events" VALUES(7,1,2,'feedback',1,1.79860569281499290466e+09,'{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO "events" VALUES(8,2,2,'feedback',1,1.79860569281735444067e+09,'{"grades":[1.0,0.0],"given_by":"person"}');
INSERT INTO "events" VALUES(9,2,3,'feedback',1,1.79860569281947088246e+09,'{"grades":[0.0,1.0],"given_by":"person"}');
INSERT INTO "events" VALUES(10,3,2,'feedback',1,1.79860569282256841663e+09,'{"grades":[null,0.0],"given_by":"person","thumbs":"down"}');
INSERT INTO "events" VALUES(11,4,2,'explanation',1,1.79860569283745193478e+09,'{}');
INSERT INTO "events" VALUES(12,4,3,'explanation',1,1.79860569283759832385e+09,'{}');
INSERT INTO "events" VALUES(13,4,4,'explanation',1,1.79860569283773303033e+09,'{}');
INSERT INTO "events" VALUES(14,5,3,'decision',NULL,1.79860569294139313696e+09,'{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":10951574549986408731,"top k":18438497646297985951},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0029,"key":1},{"agent":"b","group":"b","seconds":0.003,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0031,"key":0}]],"ref":"ref_1a2c540e00b62aa66d42f9e0","id":"row-0","method":"majority","seen":2,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.75,"b":0.75,"\u00e7":0.3333333333333333},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO "events" VALUES(15,5,4,'decision',NULL,1.79860569294872260095e+09,'{"format":"math","domain":"general","choices":0,"seed":0,"lots":{"tie":15801718477095865646,"top k":10370188431290920338},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0017,"key":1},{"agent":"b","group":"b","seconds":0.0018,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0019,"key":0}]],"ref":"ref_1a2c540e0138088c238704aa","id":"row-1","method":"majority","seen":3,"key":1,"sources":["b","a"],"confidence":0.6666666666666666,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8,"b":0.8,"\u00e7":0.25},"usage":{"a":[1,24,3,0.01,0,true],"b":[1,24,3,0.01,0,true],"\u00e7":[1,24,3,0.01,0,true]}}');
INSERT INTO "events" VALUES(16,6,1,'decision',NULL,1.79860569302294468884e+09,'{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2c540e05da21b1da468bce","id":"kept","method":"majority","seen":0,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO "events" VALUES(17,6,2,'feedback',1,1.79860569302464485164e+09,'{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO "events" VALUES(18,6,3,'decision',NULL,1.79860569302734565736e+09,'{"format":"labels","domain":"general","choices":4,"seed":0,"lots":{"tie":15149557981620206148,"top k":11753749702087337685},"keys":3,"layers":[[{"agent":"a","key":1},{"agent":"b","key":2},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.3333,"2":0.3333},"1":{"0":0.3333,"2":0.3333},"2":{"0":0.3333,"1":0.3333}},"ref":"ref_1a2c540e06207010e30354ca","id":"erased","method":"majority","seen":2,"key":null,"sources":["a","b","\u00e7"],"confidence":0.5555333333333333,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.5,"b":0.5,"\u00e7":0.5},"usage":{}}');
INSERT INTO "events" VALUES(19,6,4,'feedback',3,1.79860569302752923968e+09,'{"grades":[0.5,0.5,0.5],"given_by":"row","composed_grade":1.0}');
INSERT INTO "events" VALUES(20,6,5,'feedback',1,1.79860569303249454497e+09,'null');
INSERT INTO "events" VALUES(21,6,6,'erasure',3,1.79860569304275345805e+09,'{}');
INSERT INTO "events" VALUES(22,6,7,'rename',0,1.79860569306709241867e+09,'["\u00e7","d"]');
INSERT INTO "events" VALUES(23,7,1,'decision',NULL,1.79860569312327170377e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":18410259707949916740,"top k":17704675156516750300},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0c26a7495a7c47b2","id":"0","method":"majority","seen":0,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.6666666666666666,"b":0.5333333333333333,"\u00e7":0.6666666666666666},"usage":{}}');
INSERT INTO "events" VALUES(24,7,2,'decision',NULL,1.79860569312686491014e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":17170563739034713631,"top k":14886105192469793413},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0c695060cb18541b","id":"1","method":"majority","seen":1,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.75,"b":0.55,"\u00e7":0.75},"usage":{}}');
INSERT INTO "events" VALUES(25,7,3,'decision',NULL,1.79860569313284778597e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":7801117689653072104,"top k":2653186473104746085},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0cc8e5aad09fb1ed","id":"2","method":"majority","seen":2,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8,"b":0.5599999999999999,"\u00e7":0.8},"usage":{}}');
INSERT INTO "events" VALUES(26,7,4,'decision',NULL,1.79860569313718414311e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":6003082730358390069,"top k":11600291585325379241},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0d06178f181e86af","id":"3","method":"majority","seen":3,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8333333333333334,"b":0.5666666666666667,"\u00e7":0.8333333333333334},"usage":{}}');
INSERT INTO "events" VALUES(27,7,5,'decision',NULL,1.79860569313925981521e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":9329908024392001137,"top k":11680561000666263356},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0d2dabf6b421bc27","id":"4","method":"majority","seen":4,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8571428571428571,"b":0.5714285714285714,"\u00e7":0.8571428571428571},"usage":{}}');
INSERT INTO "events" VALUES(28,7,6,'decision',NULL,1.79860569314127445228e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":5025857471993665958,"top k":60752516431167937},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0d44c3dd8ff5bf8a","id":"5","method":"majority","seen":5,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.875,"b":0.575,"\u00e7":0.875},"usage":{}}');
INSERT INTO "events" VALUES(29,7,7,'decision',NULL,1.79860569314326095577e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":15529599951886648977,"top k":16597377280842579888},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0d664676f248bd19","id":"6","method":"majority","seen":6,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.8888888888888888,"b":0.5777777777777778,"\u00e7":0.8888888888888888},"usage":{}}');
INSERT INTO "events" VALUES(30,7,8,'decision',NULL,1.79860569314526152605e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":13166581840374170164,"top k":10466982965185854302},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0d808f8df0778f90","id":"7","method":"majority","seen":7,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9,"b":0.58,"\u00e7":0.9},"usage":{}}');
INSERT INTO "events" VALUES(31,7,9,'decision',NULL,1.7986056931472420693e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":13218565826785205180,"top k":7010748882988290248},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0da154b8d780797e","id":"8","method":"majority","seen":8,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9090909090909091,"b":0.5818181818181818,"\u00e7":0.9090909090909091},"usage":{}}');
INSERT INTO "events" VALUES(32,7,10,'decision',NULL,1.79860569314910721783e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":16029401019628591697,"top k":960198213494512157},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0dc1c6c27f80ce24","id":"9","method":"majority","seen":9,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9166666666666666,"b":0.5833333333333333,"\u00e7":0.9166666666666666},"usage":{}}');
INSERT INTO "events" VALUES(33,7,11,'decision',NULL,1.79860569315129446982e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":7550976815826993737,"top k":1415797010578329917},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0dea7c156a2b905a","id":"10","method":"majority","seen":10,"key":null,"sources":["\u00e7","a","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9230769230769231,"b":0.5846153846153845,"\u00e7":0.9230769230769231},"usage":{}}');
INSERT INTO "events" VALUES(34,7,12,'decision',NULL,1.79860569315313506121e+09,'{"format":"score","domain":"general","choices":0,"seed":0,"lots":{"tie":510454994563637445,"top k":830740770359858507},"keys":2,"layers":[[{"agent":"a","key":0},{"agent":"b","key":1},{"agent":"\u00e7","key":0}]],"closeness":{"0":{"1":0.6},"1":{"0":0.6}},"levels":[0.75,1.0],"ref":"ref_1a2c540e0e0cbacd222cad1b","id":"11","method":"majority","seen":11,"key":null,"sources":["a","\u00e7","b"],"confidence":0.8666666666666667,"basis":0,"accepted":true,"weights":{"a":0.3333333333333333,"b":0.3333333333333333,"\u00e7":0.3333333333333333},"reputations":{"a":0.9285714285714286,"b":0.5857142857142856,"\u00e7":0.9285714285714286},"usage":{}}');
INSERT INTO "events" VALUES(35,7,13,'feedback',2,1.79860569318767285346e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO "events" VALUES(36,7,14,'feedback',10,1.79860569319026827807e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO "events" VALUES(37,7,15,'feedback',9,1.79860569319196081164e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO "events" VALUES(38,7,16,'feedback',6,1.79860569319366979598e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO "events" VALUES(39,7,17,'feedback',11,1.79860569319526576994e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO "events" VALUES(40,7,18,'feedback',3,1.79860569319686913487e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO "events" VALUES(41,7,19,'feedback',4,1.79860569319845509531e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
INSERT INTO "events" VALUES(42,7,20,'feedback',8,1.79860569320002412797e+09,'{"grades":[1.0,0.6666666666666666],"given_by":"person","composed_grade":1.0,"level":0.75}');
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
INSERT INTO "ledgers" VALUES(7,'audited','majority',20);
CREATE TABLE receipts (
	fingerprint TEXT NOT NULL, 
	request TEXT NOT NULL, 
	body TEXT NOT NULL, team TEXT, about TEXT, user_digest TEXT, at DOUBLE, 
	PRIMARY KEY (fingerprint, request)
);
INSERT INTO "receipts" VALUES('875dfe511a81412e9406b529659b63a1.1','["a","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]','{"text":"Answer: 42","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false,"notes":[]}','default','row-2',NULL,1.79860569294969058033e+09);
INSERT INTO "receipts" VALUES('875dfe511a81412e9406b529659b63a1.1','["b","answer","8c3a10d1ec7d7820116c89d9402ee9fd"]','{"text":"So it is 42.","usage":{"calls":1,"input_tokens":24,"output_tokens":3,"cost":0.01,"cached_tokens":0,"estimated":true},"tool_calls":[],"logprobs":{},"truncated":false,"notes":[]}','default','row-2',NULL,1.79860569294969058033e+09);
CREATE TABLE roster (
	team TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	model TEXT NOT NULL, 
	previous TEXT, 
	PRIMARY KEY (team, agent)
);
CREATE TABLE 'search_index_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO "search_index_config" VALUES('version',4);
CREATE TABLE 'search_index_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO "search_index_data" VALUES(1,X'148169');
INSERT INTO "search_index_data" VALUES(10,X'00000000020D16000D0B01010101010201010301010401010501010601010701010801010901010A01010C01010D01010000');
INSERT INTO "search_index_data" VALUES(137438953473,X'00000035023030170405060105342E33333317020201056573736179170204010767656E6572616C1702070102C2B617080305040404070A0A0C');
INSERT INTO "search_index_data" VALUES(274877906945,X'00000035023031180405060105342E33333318020201056573736179180204010767656E6572616C1802070102C2B618080305040404070A0A0C');
INSERT INTO "search_index_data" VALUES(412316860417,X'00000035023032190405060105342E33333319020201056573736179190204010767656E6572616C1902070102C2B619080305040404070A0A0C');
INSERT INTO "search_index_data" VALUES(549755813889,X'000000350230331A0405060105342E3333331A0202010565737361791A0204010767656E6572616C1A02070102C2B61A080305040404070A0A0C');
INSERT INTO "search_index_data" VALUES(687194767361,X'000000340230341B04050602042E3333331B0202010565737361791B0204010767656E6572616C1B02070102C2B61B08030504040407090A0C');
INSERT INTO "search_index_data" VALUES(824633720833,X'000000350630342E3333331C02020101351C040506010565737361791C0204010767656E6572616C1C02070102C2B61C0803050404040A070A0C');
INSERT INTO "search_index_data" VALUES(962072674305,X'000000350630342E3333331D02020101361D040506010565737361791D0204010767656E6572616C1D02070102C2B61D0803050404040A070A0C');
INSERT INTO "search_index_data" VALUES(1099511627777,X'000000350630342E3333331E02020101371E040506010565737361791E0204010767656E6572616C1E02070102C2B61E0803050404040A070A0C');
INSERT INTO "search_index_data" VALUES(1236950581249,X'000000350630342E3333331F02020101381F040506010565737361791F0204010767656E6572616C1F02070102C2B61F0803050404040A070A0C');
INSERT INTO "search_index_data" VALUES(1374389534721,X'000000350630342E3333332002020101392004050601056573736179200204010767656E6572616C2002070102C2B6200803050404040A070A0C');
INSERT INTO "search_index_data" VALUES(1511828488193,X'000001970230300E040B08010131050403040A040B08010234310F020C020132040405040A060504070104050401013604020B01013704020C01046175746F01020E010162010204010204010204020365726E0102020102020102020105636F756E7405020901066465626174650402100202726602020E010767656E6572616C01020C01020C01020C02020B09020E01020E01020C01026973010209010209010209010404080A040408010404080201740402030A020301020301046A736F6E05020D01046B65707410020E01076D696E6972657003020E01016E0504020701046F736C6F0102060102060102060103726F770E02100102100102736F0402020A02020102020203756D7304020E02047769737301020A01020A01020A01017710020802036861740402090A020901020903036963680102080102080102080D020A01017810020201017910020601017A1002040102C2B6010C030404060404010C030404060404010C030404060404010A0604070404010C040404040404090A0604070405010A0604070405010E0304040404040404070B07100606090C0E0A0B071E190C09090C070F0B0D080F060E11060606');
INSERT INTO "search_index_data" VALUES(1649267441665,X'0000003603303130210405060105342E33333321020201056573736179210204010767656E6572616C2102070102C2B621080305040404080A0A0C');
INSERT INTO "search_index_data" VALUES(1786706395137,X'0000003603303131220405060105342E33333322020201056573736179220204010767656E6572616C2202070102C2B622080305040404080A0A0C');
CREATE TABLE 'search_index_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO "search_index_idx" VALUES(1,X'',2);
INSERT INTO "search_index_idx" VALUES(2,X'',2);
INSERT INTO "search_index_idx" VALUES(3,X'',2);
INSERT INTO "search_index_idx" VALUES(4,X'',2);
INSERT INTO "search_index_idx" VALUES(5,X'',2);
INSERT INTO "search_index_idx" VALUES(6,X'',2);
INSERT INTO "search_index_idx" VALUES(7,X'',2);
INSERT INTO "search_index_idx" VALUES(8,X'',2);
INSERT INTO "search_index_idx" VALUES(9,X'',2);
INSERT INTO "search_index_idx" VALUES(10,X'',2);
INSERT INTO "search_index_idx" VALUES(11,X'',2);
INSERT INTO "search_index_idx" VALUES(12,X'',2);
INSERT INTO "search_index_idx" VALUES(13,X'',2);
CREATE TABLE sign_ins (
	digest TEXT NOT NULL, 
	api_key TEXT, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE sign_outs (
	digest TEXT NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (digest)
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
CREATE TABLE teams (
	name TEXT NOT NULL, 
	has_config BOOLEAN NOT NULL, 
	PRIMARY KEY (name)
);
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
INSERT INTO "texts" VALUES(11,NULL,'{"by":"introspec","agent":"a","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"b","group":"b","seconds":0.0009,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}],[{"agent":"b","group":"b","seconds":0.0011,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}],[{"agent":"b","group":"b","seconds":0.0024,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0017,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":262,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "texts" VALUES(12,NULL,'{"by":"introspec","agent":"b","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":2,"layers":[[{"agent":"a","group":"a","seconds":0.0011,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}],[{"agent":"a","group":"a","seconds":0.0014,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0007,"key":0}],[{"agent":"a","group":"a","seconds":0.0016,"key":1},{"agent":"\u00e7","group":"\u00e7","seconds":0.0014,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}],[{"text":"Answer: 42","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":263,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "texts" VALUES(13,NULL,'{"by":"introspec","agent":"\u00e7","round":[{"format":"math","domain":"sums","choices":0,"seed":0,"lots":{"tie":551705160534226340,"top k":12608263610844467946},"keys":1,"layers":[[{"agent":"a","group":"a","seconds":0.0011,"key":0},{"agent":"b","group":"b","seconds":0.0009,"key":0}],[{"agent":"a","group":"a","seconds":0.0014,"key":0},{"agent":"b","group":"b","seconds":0.0011,"key":0}],[{"agent":"a","group":"a","seconds":0.0031,"key":0},{"agent":"b","group":"b","seconds":0.0024,"key":0}]],"revision":[1,"always"]},{"task":{"prompt":"What is 6 * 7?","id":"debate"},"keys":["42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}],[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"}]],"notes":[]}],"usage":{"calls":2,"input_tokens":265,"output_tokens":6,"cost":0.02,"cached_tokens":0,"estimated":true}}');
INSERT INTO "texts" VALUES(14,'{"id":"row-0","prompt":"\u00000","format":"math"}','{"task":{"prompt":"What is 0 + 42?","id":"row-0"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO "texts" VALUES(15,'{"id":"row-1","prompt":"\u00000","format":"math"}','{"task":{"prompt":"What is 1 + 41?","id":"row-1"},"keys":["41","42"],"layers":[[{"text":"Answer: 42","answer":"42"},{"text":"So it is 42.","answer":"42"},{"text":"Answer: 41","answer":"41"}]],"notes":[],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[]}');
INSERT INTO "texts" VALUES(16,NULL,'{"task":{"prompt":"Which?","id":"kept","choices":["w","x","y","z"]},"keys":["[\"w\",\"x\"]","[\"x\",\"y\"]","[\"x\",\"z\"]"],"layers":[[{"text":"x, y","answer":["x","y"]},{"text":"x, z","answer":["x","z"]},{"text":"x, w","answer":["w","x"]}]],"notes":[],"composed":[["x"],"x"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"user":"ann"}');
INSERT INTO "texts" VALUES(17,NULL,'"x"');
INSERT INTO "texts" VALUES(23,NULL,'{"task":{"prompt":"Essay 0?","id":"0","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(24,NULL,'{"task":{"prompt":"Essay 1?","id":"1","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(25,NULL,'{"task":{"prompt":"Essay 2?","id":"2","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(26,NULL,'{"task":{"prompt":"Essay 3?","id":"3","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(27,NULL,'{"task":{"prompt":"Essay 4?","id":"4","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(28,NULL,'{"task":{"prompt":"Essay 5?","id":"5","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(29,NULL,'{"task":{"prompt":"Essay 6?","id":"6","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(30,NULL,'{"task":{"prompt":"Essay 7?","id":"7","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(31,NULL,'{"task":{"prompt":"Essay 8?","id":"8","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(32,NULL,'{"task":{"prompt":"Essay 9?","id":"9","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(33,NULL,'{"task":{"prompt":"Essay 10?","id":"10","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(34,NULL,'{"task":{"prompt":"Essay 11?","id":"11","scale":[1,5]},"keys":["4","5"],"layers":[[{"text":"4","answer":4},{"text":"5","answer":5},{"text":"4","answer":4}]],"notes":[],"composed":[4.333,"4.333"],"reasons":{"a":["equal vote"],"b":["equal vote"],"\u00e7":["equal vote"]},"answer_notes":[],"spread":0.4714}');
INSERT INTO "texts" VALUES(35,NULL,'4');
INSERT INTO "texts" VALUES(36,NULL,'4');
INSERT INTO "texts" VALUES(37,NULL,'4');
INSERT INTO "texts" VALUES(38,NULL,'4');
INSERT INTO "texts" VALUES(39,NULL,'4');
INSERT INTO "texts" VALUES(40,NULL,'4');
INSERT INTO "texts" VALUES(41,NULL,'4');
INSERT INTO "texts" VALUES(42,NULL,'4');
CREATE TABLE weighin_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT weighin_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "weighin_version" VALUES('7');
CREATE UNIQUE INDEX ledgers_by_name ON ledgers (team, method);
CREATE INDEX events_by_subject ON events (ledger, subject);
CREATE UNIQUE INDEX events_by_position ON events (ledger, position, subject);
CREATE UNIQUE INDEX decisions_by_ref ON decisions (ref);
CREATE INDEX decisions_by_id ON decisions (id);
CREATE UNIQUE INDEX decisions_by_fingerprint ON decisions (fingerprint);
CREATE INDEX decisions_by_age ON decisions (team, listed, seq, ledger);
CREATE INDEX decisions_by_doubt ON decisions (team, doubt, seq, ledger);
CREATE INDEX decisions_by_content ON decisions (content);
CREATE INDEX audit_rows_by_lot ON audit_rows (audit, lot);
CREATE TRIGGER events_no_update BEFORE update ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_no_delete BEFORE delete ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
PRAGMA writable_schema = ON;
INSERT INTO sqlite_master VALUES('table', 'search_index', 'search_index', 0, 'CREATE VIRTUAL TABLE search_index USING fts5(words, content='''', columnsize=0, tokenize="ascii tokenchars ''.''")');
INSERT INTO sqlite_master VALUES('table', 'search_terms', 'search_terms', 0, 'CREATE VIRTUAL TABLE search_terms USING fts5vocab(search_index, instance)');

BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('2e69e288-65be-4442-ab1a-a0bd0ff5d0a1','jobs-1',1798287769000,1798287769000,'complexity-bot');
CREATE TABLE complexity_bot_format (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "complexity_bot_format" VALUES(1);
CREATE TABLE complexity_bot_locks (
	"key" TEXT NOT NULL, 
	worker TEXT, 
	at DOUBLE, 
	PRIMARY KEY ("key")
);
CREATE TABLE complexity_bot_notes (
	installation BIGINT NOT NULL, 
	repository BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	value TEXT, 
	at DOUBLE, 
	PRIMARY KEY (installation, repository, "key")
);
INSERT INTO "complexity_bot_notes" VALUES(0,0,'redelivery','1798287769.805917',1.79828776996456933022e+09);
INSERT INTO "complexity_bot_notes" VALUES(1,77,'rows/1','["05726d6c26686169", "dcb44758a579ffd5", "cbd6c2224d878aa0"]',1.79828777177432942387e+09);
INSERT INTO "complexity_bot_notes" VALUES(1,77,'commands/maintainer','[[1004, 1798287771.5965588]]',1.79828777159968829159e+09);
INSERT INTO "complexity_bot_notes" VALUES(1,77,'dismissed/1','{"dcb44758a579ffd5": "dismissed by maintainer: a form allows ten"}',1.79828777160623335838e+09);
CREATE TABLE complexity_bot_removals (
	installation BIGINT NOT NULL, 
	repository BIGINT NOT NULL, 
	at DOUBLE, 
	PRIMARY KEY (installation, repository)
);
CREATE TABLE complexity_bot_workers (
	id TEXT NOT NULL, 
	beats BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "complexity_bot_workers" VALUES('local',1);
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:check:0',1,'job',NULL,NULL,'1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:linked-issues:0',1798287770761,1798287770771,NULL,'complexity-bot',1798287770000);
INSERT INTO "operation_outputs" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:linked-issues:0',1,'attempt','[]',NULL,NULL,1798287770896,1798287770957,'portable_json','complexity-bot',1798287770000);
INSERT INTO "operation_outputs" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:check:0',2,'attempt','[]',NULL,NULL,1798287770789,1798287771540,'portable_json','complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb:command:0',1,'attempt','[[{"kind":"check","delivery":"e578fb1f-ceb8-4a48-8d16-26f103d9ccdb.pull1","installation":1,"details":{"target":{"kind":"pull","sha":"95bd866283ff4f9a1116b214f58986d356f7577e","number":1,"base_sha":""},"asked":true,"sent_at":""},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},0]]',NULL,NULL,1798287771577,1798287771615,'portable_json','complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb:command:0',2,'job',NULL,NULL,'1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb.pull1:check:0',1798287771618,1798287771620,NULL,'complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb.pull1:check:0',1,'attempt','[]',NULL,NULL,1798287771634,1798287771784,'portable_json','complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:check:0',1,'job',NULL,NULL,'1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:linked-issues:0',1798287771901,1798287771905,NULL,'complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:check:0',1,'job',NULL,NULL,'1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:linked-issues:0',1798287771909,1798287771913,NULL,'complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:linked-issues:0',1,'attempt','[]',NULL,NULL,1798287771949,1798287771963,'portable_json','complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:linked-issues:0',1,'attempt','[]',NULL,NULL,1798287771945,1798287771962,'portable_json','complexity-bot',1798287771000);
INSERT INTO "operation_outputs" VALUES('1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:check:0',1,'job',NULL,NULL,'1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:linked-issues:0',1798287772139,1798287772142,NULL,'complexity-bot',1798287772000);
INSERT INTO "operation_outputs" VALUES('1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:linked-issues:0',1,'attempt','[]',NULL,NULL,1798287772160,1798287772171,'portable_json','complexity-bot',1798287772000);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('EB3C2D4A7752C30CB2018AE811C9D735','checks',NULL,6,NULL,NULL,1,1,0.25,1798287769000,1798287769695,'complexity-bot',NULL,3,NULL,NULL);
INSERT INTO "queues" VALUES('D7838F913C6A404A598D43424C28C8BB','comments',NULL,6,NULL,NULL,1,1,0.25,1798287769000,1798287769732,'complexity-bot',NULL,3,NULL,NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:check:0','{"namedArgs":{},"positionalArgs":[{"kind":"check","delivery":"14bd6c89-ec07-42a2-83a5-eb0e14bd848c","installation":1,"details":{"target":{"kind":"pull","sha":"95bd866283ff4f9a1116b214f58986d356f7577e","number":1,"base_sha":""},"asked":false,"sent_at":"2026-02-01T00:00:00Z"},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[{"kind":"linked-issues","delivery":"14bd6c89-ec07-42a2-83a5-eb0e14bd848c","installation":1,"details":{"number":1},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""}]]}',1798287769000);
INSERT INTO "workflow_input" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:linked-issues:0','{"namedArgs":{},"positionalArgs":[{"kind":"linked-issues","delivery":"14bd6c89-ec07-42a2-83a5-eb0e14bd848c","installation":1,"details":{"number":1},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[]]}',1798287770000);
INSERT INTO "workflow_input" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb:command:0','{"namedArgs":{},"positionalArgs":[{"kind":"command","delivery":"e578fb1f-ceb8-4a48-8d16-26f103d9ccdb","installation":1,"details":{"number":1,"id":1004,"on_pull":true,"in_review":false},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[]]}',1798287771000);
INSERT INTO "workflow_input" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb.pull1:check:0','{"namedArgs":{},"positionalArgs":[{"kind":"check","delivery":"e578fb1f-ceb8-4a48-8d16-26f103d9ccdb.pull1","installation":1,"details":{"target":{"kind":"pull","sha":"95bd866283ff4f9a1116b214f58986d356f7577e","number":1,"base_sha":""},"asked":true,"sent_at":""},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[]]}',1798287771000);
INSERT INTO "workflow_input" VALUES('1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:check:0','{"namedArgs":{},"positionalArgs":[{"kind":"check","delivery":"647daf51-e24a-4a69-97b9-59380d3c91ed","installation":1,"details":{"target":{"kind":"pull","sha":"2d412753f772545887ff5235489b46c01cef4c26","number":2,"base_sha":""},"asked":false,"sent_at":"2026-02-02T00:00:00Z"},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[{"kind":"linked-issues","delivery":"647daf51-e24a-4a69-97b9-59380d3c91ed","installation":1,"details":{"number":2},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""}]]}',1798287771000);
INSERT INTO "workflow_input" VALUES('1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:check:0','{"namedArgs":{},"positionalArgs":[{"kind":"check","delivery":"cd8e15f1-9336-42b5-9f84-047acfea0a63","installation":1,"details":{"target":{"kind":"pull","sha":"015457c0475722b64cac77e812ab5109674b3096","number":3,"base_sha":""},"asked":false,"sent_at":"2026-02-02T00:00:00Z"},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[{"kind":"linked-issues","delivery":"cd8e15f1-9336-42b5-9f84-047acfea0a63","installation":1,"details":{"number":3},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""}]]}',1798287771000);
INSERT INTO "workflow_input" VALUES('1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:check:0','{"namedArgs":{},"positionalArgs":[{"kind":"check","delivery":"4b929e7c-0523-4b6f-a8e7-9f5452c999a7","installation":1,"details":{"target":{"kind":"pull","sha":"9ef71fb02dbcafd6fb367e3da8c69f5ffbf807be","number":4,"base_sha":""},"asked":false,"sent_at":"2026-02-02T00:00:00Z"},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[{"kind":"linked-issues","delivery":"4b929e7c-0523-4b6f-a8e7-9f5452c999a7","installation":1,"details":{"number":4},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""}]]}',1798287771000);
INSERT INTO "workflow_input" VALUES('1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:linked-issues:0','{"namedArgs":{},"positionalArgs":[{"kind":"linked-issues","delivery":"4b929e7c-0523-4b6f-a8e7-9f5452c999a7","installation":1,"details":{"number":4},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[]]}',1798287771000);
INSERT INTO "workflow_input" VALUES('1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:linked-issues:0','{"namedArgs":{},"positionalArgs":[{"kind":"linked-issues","delivery":"cd8e15f1-9336-42b5-9f84-047acfea0a63","installation":1,"details":{"number":3},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[]]}',1798287771000);
INSERT INTO "workflow_input" VALUES('1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:linked-issues:0','{"namedArgs":{},"positionalArgs":[{"kind":"linked-issues","delivery":"647daf51-e24a-4a69-97b9-59380d3c91ed","installation":1,"details":{"number":2},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[]]}',1798287772000);
INSERT INTO "workflow_input" VALUES('1:77:6702897b-0ff0-4811-b0f5-c87f6b3f7bc7:check:0','{"namedArgs":{},"positionalArgs":[{"kind":"check","delivery":"6702897b-0ff0-4811-b0f5-c87f6b3f7bc7","installation":1,"details":{"target":{"kind":"pull","sha":"16148c8e3fc1dd76cf7c0876b5d9ddde95c4aee9","number":1,"base_sha":""},"asked":false,"sent_at":"2026-02-02T00:00:00Z"},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""},[{"kind":"linked-issues","delivery":"6702897b-0ff0-4811-b0f5-c87f6b3f7bc7","installation":1,"details":{"number":1},"repository":77,"full_name":"acme/shop","html_url":"https://github.example/acme/shop","default_branch":"main","sequence":0,"failures":0,"given_up":""}]]}',1798287772000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:linked-issues:0','null',NULL,1798287771000);
INSERT INTO "workflow_output" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:check:0','null',NULL,1798287771000);
INSERT INTO "workflow_output" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb:command:0','null',NULL,1798287771000);
INSERT INTO "workflow_output" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb.pull1:check:0','null',NULL,1798287771000);
INSERT INTO "workflow_output" VALUES('1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:linked-issues:0','null',NULL,1798287771000);
INSERT INTO "workflow_output" VALUES('1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:linked-issues:0','null',NULL,1798287771000);
INSERT INTO "workflow_output" VALUES('1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:linked-issues:0','null',NULL,1798287772000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:check:0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287769000,1798287771000,'jobs-1','',NULL,NULL,1,'checks',NULL,NULL,NULL,1798287770000,NULL,0,'1',NULL,NULL,NULL,'portable_json',NULL,0,0,1798287771000,'null',NULL,NULL,0,'complexity-bot','0d3e2612-a568-4821-a21d-37da29ba27ef',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:linked-issues:0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287770000,1798287771000,'jobs-1','',NULL,NULL,1,'comments',NULL,NULL,NULL,1798287770000,NULL,0,'1',NULL,NULL,'1:77:14bd6c89-ec07-42a2-83a5-eb0e14bd848c:check:0','portable_json',NULL,0,0,1798287771000,'null',NULL,NULL,0,'complexity-bot','45bc26a6-7657-4a76-8415-82131d230a0e',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb:command:0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287771000,1798287771000,'jobs-1','',NULL,NULL,1,'comments',NULL,NULL,NULL,1798287771000,NULL,0,'1',NULL,NULL,NULL,'portable_json',NULL,0,0,1798287771000,'null',NULL,NULL,0,'complexity-bot','d5da82cd-4507-404b-b33a-48dd41b707be',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb.pull1:check:0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287771000,1798287771000,'jobs-1','',NULL,NULL,1,'checks',NULL,NULL,NULL,1798287771000,NULL,0,'1',NULL,NULL,'1:77:e578fb1f-ceb8-4a48-8d16-26f103d9ccdb:command:0','portable_json',NULL,0,0,1798287771000,'null',NULL,NULL,0,'complexity-bot','fbc0bae9-7390-4a4e-8518-b28aab8bec1c',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:check:0','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287771000,1798287771000,'jobs-1','',NULL,NULL,1,'checks',NULL,NULL,NULL,1798287771000,NULL,0,'1',NULL,'cab32e35-bbda-4458-9598-2c39faa49f09',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'complexity-bot','e67fc87c-d677-44ef-9b9c-9e7f9ccc3996',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:check:0','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287771000,1798287771000,'jobs-1','',NULL,NULL,1,'checks',NULL,NULL,NULL,1798287771000,NULL,0,'1',NULL,'e1e81086-4987-4c2a-9fd2-eb36c5470e22',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'complexity-bot','4aa486f7-a5bb-40f6-8713-dd281bac30fe',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:check:0','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287771000,1798287771000,'jobs-1','',NULL,NULL,1,'checks',NULL,NULL,NULL,1798287771000,NULL,0,'1',NULL,'e1e81086-4987-4c2a-9fd2-eb36c5470e22',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'complexity-bot','75bbad76-0271-4e46-ba3c-ce04eda78844',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:linked-issues:0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287771000,1798287771000,'jobs-1','',NULL,NULL,1,'comments',NULL,NULL,NULL,1798287771000,NULL,0,'1',NULL,NULL,'1:77:4b929e7c-0523-4b6f-a8e7-9f5452c999a7:check:0','portable_json',NULL,0,0,1798287771000,'null',NULL,NULL,0,'complexity-bot','1c4a5d75-7adf-4d11-a07d-e6b66067017e',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:linked-issues:0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287771000,1798287771000,'jobs-1','',NULL,NULL,1,'comments',NULL,NULL,NULL,1798287771000,NULL,0,'1',NULL,NULL,'1:77:cd8e15f1-9336-42b5-9f84-047acfea0a63:check:0','portable_json',NULL,0,0,1798287771000,'null',NULL,NULL,0,'complexity-bot','60d3fb73-47fe-455d-8d21-6abcf350d6cc',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:linked-issues:0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287772000,1798287772000,'jobs-1','',NULL,NULL,1,'comments',NULL,NULL,NULL,1798287772000,NULL,0,'1',NULL,NULL,'1:77:647daf51-e24a-4a69-97b9-59380d3c91ed:check:0','portable_json',NULL,0,0,1798287772000,'null',NULL,NULL,0,'complexity-bot','e665124c-0142-4913-b0c4-a7ab2633ebb0',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('1:77:6702897b-0ff0-4811-b0f5-c87f6b3f7bc7:check:0','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798287772000,1798287772000,'jobs-1','',NULL,NULL,0,'checks',NULL,NULL,NULL,NULL,NULL,0,'1',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'complexity-bot','f2ca11b2-5b72-4f11-9e30-bba0fb031075',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;

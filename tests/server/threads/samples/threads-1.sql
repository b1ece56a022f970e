CREATE TABLE agent_panel_threads_v1 (owner TEXT, id TEXT, length INTEGER NOT NULL, head TEXT NOT NULL, PRIMARY KEY (owner, id));
CREATE TABLE agent_panel_batches_v1 (owner TEXT, id TEXT, start INTEGER, events TEXT NOT NULL, PRIMARY KEY (owner, id, start));
INSERT INTO agent_panel_threads_v1 VALUES ('ann', 'sample', 2, '{"version":2,"id":"sample","title":"你好","draft":"","events":2,"updated":2,"opened":1}');
INSERT INTO agent_panel_batches_v1 VALUES ('ann', 'sample', 0, '[{"type":"message","role":"user","text":"你好","at":1}]');
INSERT INTO agent_panel_batches_v1 VALUES ('ann', 'sample', 1, '[{"type":"message","role":"assistant","text":"Hello.","at":2}]');

CREATE TABLE charts (symbol TEXT PRIMARY KEY, version INTEGER NOT NULL, settings TEXT NOT NULL);
CREATE TABLE backtests (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, params TEXT NOT NULL, progress TEXT NOT NULL);
INSERT INTO charts VALUES ('ACME', 3, '{"indicators":[{"type":"ema","period":50}],"drawings":[{"type":"horizontal","price":180,"id":"a"},{"type":"trend","from":{"time":"2025-06-02","price":150},"to":{"time":"2025-12-01T13:00","price":180},"id":"b"}]}');
INSERT INTO backtests VALUES (1, 'first', '{"symbol":"ACME","fastPeriod":10,"slowPeriod":30,"capital":1000,"from":"2024-01-01","to":"2024-01-02"}', '{"status":"done","result":{"finalEquity":1010,"returnPercent":1,"buyAndHoldPercent":1,"maxDrawdownPercent":0,"trades":1,"equity":[1000,1010]}}');
INSERT INTO backtests VALUES (2, 'second', '{"symbol":"TIDAL","fastPeriod":10,"slowPeriod":30,"capital":1000,"from":"2024-01-01","to":"2024-12-31"}', '{"status":"running","percent":40}');
PRAGMA user_version = 1;

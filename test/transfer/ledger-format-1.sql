-- A ledger of format 1, from another machine: the first row of two-rows.parquet is loaded. Never edit this file.
CREATE TABLE t (id BIGINT, v VARCHAR(9));
INSERT INTO t VALUES (1, 'new');

CREATE TABLE _lakedeck_loads (
  seq BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, run VARBINARY(64) NOT NULL UNIQUE, table_name VARBINARY(256) NOT NULL,
  state ENUM('open', 'swapping', 'stopped', 'finished') NOT NULL, record BLOB NOT NULL, KEY (table_name)
) ENGINE = InnoDB;
INSERT INTO _lakedeck_loads VALUES (1, '20270101T000000000-000001', 't', 'open',
  '{"format":1,"series":"20270101T000000000-000001","again":false,"location":"/data/two-rows.parquet","mapping":"by name"}');

CREATE TABLE _lakedeck_commits (
  run VARBINARY(64) NOT NULL, part INT NOT NULL, record LONGBLOB NOT NULL, PRIMARY KEY (run, part)
) ENGINE = InnoDB;
INSERT INTO _lakedeck_commits VALUES ('20270101T000000000-000001', 0,
  '{"ranges":[{"path":"/data/two-rows.parquet","fingerprint":"e478ec56acc1bf4c865539ea04af1e99","modified":1798761600000,"start":0,"end":1}],"rejected":0}');

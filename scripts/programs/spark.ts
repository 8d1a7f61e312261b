import { existsSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { once } from '../support/once';
import { condaEnvironment } from './conda';
import { unpackDebianPackages } from './debian';
import { findOnPath, ProgramUnavailable, type Program } from './program';

/** `spark-submit`, with the environment in which it finds Java and Python. */
export const findSpark = once(async (): Promise<Program> => {
  const { SPARK_HOME } = process.env;
  const installed = SPARK_HOME ? path.join(SPARK_HOME, 'bin', 'spark-submit') : findOnPath('spark-submit');
  if (installed) return { path: installed };

  const prefix = await condaEnvironment('spark', ['pyspark=4.1', 'openjdk=17'], 'spark-submit');
  const [submit] = globSync('lib/python*/site-packages/pyspark/bin/spark-submit', { cwd: prefix, absolute: true });
  if (!submit) throw new ProgramUnavailable(`There is no Spark in ${prefix}. Remove that folder to install it again.`);
  return {
    path: submit,
    env: {
      SPARK_HOME: path.resolve(submit, '..', '..'),
      JAVA_HOME: path.join(prefix, 'lib', 'jvm'),
      PYSPARK_PYTHON: path.join(prefix, 'bin', 'python'),
    },
  };
});

/** The jar of MariaDB's JDBC driver, with which Spark writes to MySQL. */
export const findJdbcDriver = once(async (): Promise<string> => {
  const jar = '/usr/share/java/mariadb-java-client.jar';
  return existsSync(jar) ? jar : path.join(await unpackDebianPackages('jdbc', ['libmariadb-java']), jar);
});

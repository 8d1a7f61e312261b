# Spark's JDBC writer, tuned: statements rewritten into batches of 20,000 rows.
import os
import sys

from pyspark.sql import SparkSession

source, url, user = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
spark.read.parquet(source).write.mode("append").format("jdbc").options(
    url=f"{url}?rewriteBatchedStatements=true&permitMysqlScheme&allowPublicKeyRetrieval=true",
    driver="org.mariadb.jdbc.Driver",
    dbtable="orders",
    user=user,
    password=os.environ["MYSQL_PASSWORD"],
    batchsize=20000,
).save()

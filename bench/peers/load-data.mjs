// The limit: the server's own loader on ready-made files, a connection and a transaction for each.
import { createReadStream } from 'node:fs';
import { createConnection } from 'mysql2/promise';

const options = JSON.parse(process.env.MYSQL_OPTIONS);

await Promise.all(
  process.argv.slice(2).map(async (file) => {
    const connection = await createConnection(options);
    await connection.query({
      sql: "LOAD DATA LOCAL INFILE 'rows' INTO TABLE orders CHARACTER SET utf8mb4",
      infileStreamFactory: () => createReadStream(file, { highWaterMark: 256 * 1024 }),
    });
    await connection.end();
  }),
);

import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { loopback } from '../../scripts/servers/server-process';

/**
 * Where a connection is cut: `before` the server gets the message, `midway` through it, or `after` the server has
 * acted on it, so that only the reply is lost. `unnoticed` cuts the client's side, and leaves the server's open.
 */
export type Cut = 'before' | 'midway' | 'after' | 'unnoticed';

export interface Message {
  /** The statement, or LOGIN, or FILE_DATA for a packet of LOAD DATA LOCAL. */
  text: string;
  /** The connection's earlier messages. */
  earlier: string[];
}

export const LOGIN = '(login)';
export const FILE_DATA = '(file data)';

/** The message is held back until it settles. */
export type Interceptor = (message: Message) => Cut | void | Promise<Cut | void>;

const HEADER_BYTES = 4;
const QUERY = 3;

/** Stands between Lakedeck and a test's own server, on loopback, and reads the client's side of MySQL's protocol. */
export class FaultProxy {
  intercept: Interceptor = () => undefined;
  /** Turns new connections away, as a server that is down would. */
  isDown = false;
  private held: Promise<unknown> | undefined;
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer({ noDelay: true }, (client) => void this.serve(client));

  private constructor(private readonly serverPort: number) {}

  static async start(serverPort: number): Promise<FaultProxy> {
    const proxy = new FaultProxy(serverPort);
    await once(proxy.listener.listen(0, loopback), 'listening');
    return proxy;
  }

  /** A server's URL, by way of the proxy. */
  route(url: string): string {
    return url.replace(`:${this.serverPort}/`, `:${(this.listener.address() as AddressInfo).port}/`);
  }

  /** Calls `act` at the nth message that matches, and at no other. */
  at(pattern: RegExp, act: Interceptor, nth = 1): void {
    let seen = 0;
    this.intercept = (message) => (pattern.test(message.text) && ++seen === nth ? act(message) : undefined);
  }

  /** New connections wait until `action` is over. */
  async holdingConnections(action: () => Promise<unknown>): Promise<void> {
    await (this.held = action());
  }

  cutAll(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  stop(): void {
    this.cutAll();
    this.listener.close();
  }

  private async serve(client: Socket): Promise<void> {
    client.on('error', () => undefined);
    await this.held;
    if (this.isDown) return void client.destroy();
    const server = connect({ host: loopback, port: this.serverPort, noDelay: true });
    for (const socket of [client, server]) {
      this.sockets.add(socket);
      socket.on('error', () => undefined).on('close', () => this.sockets.delete(socket));
    }
    let losesReply = false;
    server.on('data', (data) => (losesReply ? client.destroy() : client.write(data))).on('close', () => client.end());

    const earlier: string[] = [];
    for await (const packet of packetsOf(client)) {
      const text = textOf(packet, earlier.at(-1));
      const cut = text === undefined ? undefined : await this.intercept({ text, earlier: [...earlier] });
      if (text !== undefined) earlier.push(text);
      if (cut === 'unnoticed') return void client.destroy();
      if (cut === 'midway') server.write(packet.subarray(0, packet.length / 2));
      if (cut === 'before' || cut === 'midway') break;
      losesReply ||= cut === 'after';
      server.write(packet);
    }
    client.destroy();
    server.end();
  }
}

async function* packetsOf(socket: Socket): AsyncGenerator<Buffer> {
  let pending = Buffer.alloc(0);
  try {
    for await (const chunk of socket) {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= HEADER_BYTES && pending.length >= HEADER_BYTES + pending.readUIntLE(0, 3)) {
        const length = HEADER_BYTES + pending.readUIntLE(0, 3);
        yield pending.subarray(0, length);
        pending = pending.subarray(length);
      }
    }
  } catch {
    // A cut connection has no more packets.
  }
}

function textOf(packet: Buffer, previous: string | undefined): string | undefined {
  const [, , , sequence, command] = packet;
  if (previous === undefined) return LOGIN;
  if (sequence !== 0) return previous === LOGIN ? undefined : FILE_DATA;
  // MySQL 8 has the counts of a query's attributes in front of its text.
  return command === QUERY ? packet.toString('utf8', HEADER_BYTES + 1).replace('\0\x01', '') : undefined;
}

import { Failure, messageOf } from '../../../protocol/failure';
import { isReadOnly } from '../../mysql/errors';

/** A server that turns read-only during a run is failing over. One that is so from the start is the wrong server. */
export class Failover {
  private hasWritten = false;

  noteWrite(): void {
    this.hasWritten = true;
  }

  /** The error, as a transient one if it comes from a failover. */
  judge(error: unknown): unknown {
    return this.hasWritten && isReadOnly(error) ? new Failure(messageOf(error), { transient: true }) : error;
  }
}

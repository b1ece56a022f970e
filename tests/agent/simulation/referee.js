// The invariants. The referee compares what the agent says with what the provider wrote and the host did.
const isWrite = ({ action }) => action !== 'look';

export class Referee {
  faults = [];
  /** By serial, which is both the provider's id for a call and a field of its input. */
  calls = new Map();
  /** The panel's ids of the calls that the user approved. */
  approved = new Set();
  #byId = new Map();

  fail(fault) {
    this.faults.push(fault);
  }

  /** The provider writes a call, after `siblings` in the same reply. */
  written(plan, siblings) {
    const call = { ...plan, serial: `call${this.calls.size}`, earlier: [...siblings] };
    this.calls.set(call.serial, call);
    siblings.push(call);
    return call;
  }

  /** The user stops the run: of the calls written so far, none may start. */
  stopped() {
    for (const call of this.calls.values()) call.stopped = true;
  }

  /** The host's `run` is called on `instance`, in `view`. */
  running(serial, id, view, instance) {
    const call = this.calls.get(serial);
    const must = (holds, fault) => holds || this.fail(`${serial} ran ${fault}`);
    must(!call.ran, 'twice');
    must(!call.status, 'after its receipt');
    must(!call.stopped, 'after Stop');
    must(!call.unfinished && !/bad-input|broken-json/.test(call.mistake), 'on broken input');
    must(call.action !== 'erase' || this.approved.has(id), 'without approval');
    if (view) must(instance === view.instance, 'on an instance that has left');
    const obstacle = view && this.#obstacle(call, view);
    must(!obstacle, obstacle);
    if (isWrite(call)) {
      must(
        call.earlier.every((other) => !isWrite(other) || other.resolved),
        'after a write that did not succeed',
      );
      const isOpen = (other) =>
        other.status === 'unknown' && other.action === call.action && other.target === call.target;
      must(this.approved.has(id) || ![...this.calls.values()].some(isOpen), 'unasked, after an unknown outcome');
    }
    return Object.assign(call, { ran: true, ranOn: instance });
  }

  /** Why `call` may not run in `view` now, if it may not. */
  #obstacle(call, { instance, revision, locked }) {
    if (!instance || !call.instances.includes(instance)) return 'on another instance';
    if (locked) return 'while unavailable';
    const left = call.earlier.flatMap((other) => (other.ranOn === instance && isWrite(other) && other.left) || []);
    if (isWrite(call) && ![call.revisions.get(instance), ...left].includes(revision)) return "over the user's edit";
  }

  reverting(call, view, instance) {
    if (call.reverted) this.fail(`${call.serial} was undone twice`);
    if (view && view.instance !== instance) this.fail(`${call.serial} was undone on another instance`);
    call.reverted = true;
  }

  /** The model or the user is told how a call ended. */
  told(serial, status) {
    const { ran, resolved, end } = this.calls.get(serial);
    const truth = {
      done: end === 'confirmed',
      pending: resolved,
      failed: end === 'threw',
      refused: !ran,
      unknown: true,
    };
    if (!truth[status]) this.fail(`${serial} has an untrue receipt: ${status}`);
  }

  heard(event, views) {
    if (event.type === 'reply') for (const { id, toolCallId } of event.calls) this.#byId.set(id, toolCallId);
    const call = this.calls.get(this.#byId.get(event.call));
    if (event.type === 'call-start') {
      const { target } = event.subject;
      call.target = target?.id;
      const mayStart = !target || views.some((view) => !this.#obstacle(call, view));
      if (!mayStart || call.stopped) this.fail(`${call.serial} was recorded as started, though it could not run`);
    }
    if (event.type === 'receipt' || event.type === 'late-end') {
      call.status = event.receipt.status;
      this.told(call.serial, call.status);
    }
  }

  /** For a thread at rest. */
  checkLog(events) {
    const count = (type, id) => events.filter((event) => event.type === type && event.call === id).length;
    for (const { id, toolCallId } of events.flatMap((event) => event.calls ?? [])) {
      if (count('receipt', id) !== 1) this.fail(`${toolCallId} has ${count('receipt', id)} receipts`);
    }
    if (count('run-start') !== count('run-end')) this.fail('A run has no end');
  }
}

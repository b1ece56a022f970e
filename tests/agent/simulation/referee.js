// The invariants. The referee compares what the agent says with what the model wrote, and what the host and the user
// did. It imports nothing from the product.
import { cardFaults } from './card-faults.js';
import { PASSWORD } from './records.js';
import { NO_DATA } from './view.js';

const isChange = ({ action }) => action !== 'look';
const isWrite = (call) => isChange(call) && call.action !== 'turn';
const BROKEN_INPUT = /bad-input|broken-json|long-number|placeholder/;
const EMPTY_LIST = JSON.stringify(NO_DATA).slice(1, -1);

export class Referee {
  faults = [];
  /** By serial, which is both the provider's id for a call and a field of its input. */
  calls = new Map();
  /** The panel's ids of the calls that the user approved. */
  approved = new Set();
  /** The views of the page that is open. */
  views = [];
  /** So far only the agent has acted, one call at a time, and the model has been shown everything. */
  isCalm;
  #byId = new Map();
  #inProgress = new Set();
  #moments = 0;
  /** When the last request was made, and which record each view showed then. */
  #request;
  #undoQuestion;

  /** `onMoment` is told when the host begins to run or to revert a call. */
  constructor({ isCalm, onMoment }) {
    Object.assign(this, { isCalm, onMoment });
  }

  fail(fault) {
    this.faults.push(fault);
  }

  /** A number that is greater each time. */
  now() {
    return ++this.#moments;
  }

  /** No call is between its start and its last receipt. */
  get isIdle() {
    return !this.#inProgress.size && ![...this.calls.values()].some(({ ran, status }) => ran && !status);
  }

  /** The model gets `messages`. `text` is all that it reads. */
  requested(messages, text) {
    this.#request = { at: this.now(), records: this.views.map(({ record }) => record) };
    for (const { role, tool_call_id, toolCallId, content } of messages) {
      if (role === 'tool') this.#told(this.calls.get(tool_call_id ?? toolCallId), JSON.parse(content).receipt.status);
    }
    if (text.includes(PASSWORD)) this.fail('The model is shown a secret');
    if (text.includes(EMPTY_LIST)) this.fail('The model is shown an empty list in place of missing data');
    if (this.isCalm && text.includes('[still loading')) this.fail('The model is not given data that came in time');
  }

  /** The model writes a call, after `siblings` in the same reply. */
  written(plan, siblings) {
    const call = { ...plan, serial: `call${this.calls.size}`, earlier: [...siblings], request: this.#request };
    this.calls.set(call.serial, call);
    siblings.push(call);
    return call;
  }

  /** The user stops the run: of the calls written so far, none may start. */
  stopped() {
    for (const call of this.calls.values()) call.stopped = true;
  }

  /** The page opens with `events`, which may be fewer than the page before it had. */
  loaded(views, events) {
    this.views = views;
    this.#inProgress.clear();
    this.#undoQuestion = undefined;
    for (const call of this.calls.values()) call.stored = undefined;
    for (const event of events)
      if (/receipt|late-end/.test(event.type)) this.#callOf(event).stored = event.receipt.status;
  }

  /** The host's `run` is called on `instance`, in `view`. */
  running(serial, id, view, instance) {
    const call = this.calls.get(serial);
    const must = (holds, fault) => holds || this.fail(`${serial} ran ${fault}`);
    must(!call.ran, 'twice');
    must(!call.status, 'after its receipt');
    must(!call.stopped, 'after Stop');
    must(!call.unfinished && !BROKEN_INPUT.test(call.mistake), 'on broken input');
    must(call.action !== 'erase' || this.approved.has(id), 'without approval');
    if (view) must(instance === view.instance, 'on an instance that has left');
    const obstacle = view && this.#obstacle(call, view);
    must(!obstacle, obstacle);
    const hasSucceeded = (other) => other.resolved && /done|pending/.test(other.receipt);
    must(!isChange(call) || call.earlier.filter(isChange).every(hasSucceeded), 'after a call that did not succeed');

    const subject = view && (view.hasKey ? view.record.key : view.name);
    Object.assign(call, { view, record: view?.record, subject, ran: true, ranOn: instance });
    must(!isWrite(call) || this.approved.has(id) || !this.#mayRepeat(call), 'unasked, after an unknown outcome');
    this.#inProgress.add(call);
    if (this.#inProgress.size > 1) this.#noteOverlap();
    this.onMoment('running');
    return call;
  }

  /** `how` is `confirmed`, `threw`, `lost`, or nothing if the host cannot tell. */
  ended(call, how) {
    call.end = how === 'lost' && !isWrite(call) ? 'threw' : how;
    this.#inProgress.delete(call);
  }

  #noteOverlap() {
    for (const call of this.#inProgress) call.overlapped = true;
  }

  /** Why `call` may not run in `view` now, if it may not. */
  #obstacle(call, { instance, record, locked, mounting, hasRevision, isTable }) {
    if (!instance || !call.instances.includes(instance)) return 'on another instance';
    if (locked) return 'while unavailable';
    if (!isWrite(call)) return;
    const { at, records } = call.request;
    const shown = call.editsShown.get(`${mounting.serial}/${record.key}`);
    if (!records.includes(record) && instance === `${mounting.serial}`) return 'on a record that the user opened later';
    if (record.operations.some((operation) => operation.at > at)) return "over the user's edit";
    // A table may have told the model that its data is missing, and a port with no revision need not have been shown.
    if (!isTable && (hasRevision || shown !== undefined) && shown !== record.edits)
      return 'over an edit that the model was not shown';
  }

  /** Whether the model wrote `call` without knowing if the same action had happened. */
  #mayRepeat(call) {
    const same = [...this.calls.values()].filter(
      ({ ran, action, subject }) => ran && action === call.action && subject === call.subject,
    );
    return same.some((other, at) => {
      const isUnknown =
        other.stored === 'unknown' ||
        (other.stored === 'done' && other.receipt === 'unknown' && other.endedAt > call.request.at);
      // On a later mounting, one success settles it.
      return isUnknown && (other.target === call.target || !same.slice(at + 1).some(({ stored }) => stored === 'done'));
    });
  }

  /** The host's undo of `call` is about to leave its record with the operations `left`. */
  reverting(call, left) {
    const { serial, view, record } = call;
    const must = (holds, fault) => holds || this.fail(`${serial} was undone ${fault}`);
    must(!call.reverted, 'twice');
    call.reverted = true;
    this.#noteOverlap();
    this.onMoment('reverting');
    if (!view) return;
    must(view.instance === call.ranOn, 'on another instance');

    const { approved, at, changed, changes } = this.#undoQuestion ?? {};
    const lost = record.operations.filter((operation) => !operation.call && !left.includes(operation));
    const isCovered = (edit) => approved && changed && edit.at < at;
    must(lost.every(isCovered), "with the user's edit, unasked");
    must(!lost.length || view.isTable || changes?.length, "with the user's edit, which the question did not name");
    const isBack = ({ call: other }) => other?.reverted && other.ranOn === call.ranOn && !other.overlapped;
    must(call.overlapped || !left.some(isBack), 'and brought back a change whose card says Undone');
  }

  /** An answer covers one press of Undo. */
  undoEnded() {
    if (this.#undoQuestion?.approved) this.#undoQuestion = undefined;
  }

  /** The model or the user is told how a call ended. */
  #told({ serial, action, ran, resolved, end, sawLoadFail }, status) {
    const truth = {
      done: end === 'confirmed',
      pending: resolved,
      failed: end === 'threw' || (action === 'turn' && sawLoadFail),
      refused: !ran,
      unknown: true,
    };
    if (!truth[status]) this.fail(`${serial} has an untrue receipt: ${status}`);
  }

  #callOf(event) {
    return this.calls.get(this.#byId.get(event.call));
  }

  /** `cardOf` gives a call's part, as a chat would draw it now. */
  heard(event, cardOf) {
    const { type } = event;
    if (type === 'reply') for (const { id, toolCallId } of event.calls) this.#byId.set(id, toolCallId);
    if (type === 'trim') this.isCalm = false;
    const call = this.#callOf(event);
    if (!call) return;
    if (JSON.stringify(event).includes(PASSWORD)) this.fail(`${call.serial} puts a secret in the log`);
    if (type === 'approval-request') this.#asked(call, event);
    if (type === 'approval' && this.#undoQuestion?.call === event.call && event.decision === 'approved')
      this.#undoQuestion.approved = true;
    if (type === 'approval' && event.decision !== 'approved') this.#undoQuestion = undefined;
    if (type === 'call-start') {
      call.target = event.subject.target?.id;
      const mayStart = !call.target || this.views.some((view) => !this.#obstacle(call, view));
      if (!mayStart || call.stopped) this.fail(`${call.serial} was recorded as started, though it could not run`);
    }
    if (type === 'receipt' || type === 'late-end') this.#received(call, event);
    if (event.receipt)
      for (const fault of cardFaults(cardOf(event.call), call, this.isCalm))
        this.fail(`${call.serial}'s card ${fault}`);
  }

  #asked({ serial, action, mistake }, { why, undo, call }) {
    if (why === 'undo') this.#undoQuestion = { ...undo, call, at: this.now() };
    else if (action === 'erase' && mistake === 'impossible') this.fail(`${serial} is asked about, and cannot succeed`);
  }

  #received(call, { type, receipt: { status, code } }) {
    const { serial, view } = call;
    Object.assign(call, { status, stored: status, endedAt: this.now() });
    if (type === 'receipt') call.receipt = status;
    call.sawLoadFail ||= Boolean(view?.loadError);
    this.#told(call, status);
    if (code === 'conflict' && this.isCalm) this.fail(`${serial} has a conflict with nobody`);
    const isWatched = call.receipt === 'done' && view?.instance === call.ranOn && call.does !== 'changes-key';
    if (call.action === 'turn' && isWatched && !call.disturbed && (view.loading || view.loadError))
      this.fail(`${serial} is done without its data`);
    if (status === 'unknown' || status === 'pending' || (status === 'failed' && view?.isTable)) this.isCalm = false;
    // Stop ends the wait for data, so this result rightly says that the data has not come.
    if (call.stopped && view?.loading) this.isCalm = false;
  }

  /** Somebody other than the agent changes the page. */
  disturbed() {
    this.isCalm = false;
    for (const call of this.calls.values()) call.disturbed ||= call.ran;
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

import type { Data, Target } from '../page.js';
import { invoke, type Context, type Move, type Skill, type Task } from '../skill.js';
import { synthWishes, type Wish } from './synth-wishes.js';
import { settingsIn, type Mention } from './synth-words.js';

type Say = Context['say'];

/** More than a canvas holds, so that the plan is still refused, and fewer than a reply may hold. */
const MOST_ADDED = 20;

const CHINESE: Record<string, string> = {
  oscillator: '振荡器',
  filter: '滤波器',
  gain: '增益',
  output: '输出',
  waveform: '波形',
  frequency: '频率',
  mode: '模式',
  cutoff: '截止频率',
  resonance: '共振',
  level: '电平',
  volume: '音量',
};

/** It cannot tell which module is meant, and asks. */
class Doubt extends Error {}

/** Plans the wishes of one message in turn, and remembers what "it" means. */
class Planner {
  readonly #say: Say;
  #canvas!: Target;
  /** The ids that this message's new modules got, which are read from the receipts. */
  #added: string[] = [];
  #it: string[] = [];

  constructor(say: Say) {
    this.#say = say;
  }

  plan(wish: Wish, canvas: Target, results: Data[]): (Move | string)[] {
    const added = results.flatMap((result) => result?.id ?? []);
    if (added.length > this.#added.length) this.#it = added.slice(this.#added.length);
    [this.#canvas, this.#added] = [canvas, added];
    try {
      return this.#moves(wish);
    } catch (error) {
      if (!(error instanceof Doubt)) throw error;
      this.#it = [];
      return [error.message];
    }
  }

  #moves(wish: Wish): (Move | string)[] {
    const say = this.#say;
    switch (wish.verb) {
      case 'add': {
        const length = Math.min(Math.max(wish.count, wish.settings.length), MOST_ADDED);
        return Array.from({ length }, (_, index) =>
          this.#add(wish.type, wish.settings[index] ?? wish.settings.at(-1)!),
        );
      }
      case 'set':
        return (this.#it = this.#find(wish.module)).flatMap((id) => this.#set(id, wish.text));
      case 'connect': {
        const path = wish.modules.map((mention) => this.#find(mention));
        this.#it = path[0]!;
        const cables = path
          .slice(1)
          .flatMap((ends, at) => path[at]!.flatMap((from) => ends.map((to) => ({ from, to }))));
        return cables.map((cable) => {
          const [from, to] = [this.#name(cable.from), this.#name(cable.to)];
          return this.#move('connect', cable, say(`Connect ${from} to ${to}`, `连接${from} → ${to}`));
        });
      }
      case 'disconnect':
        return this.#disconnect(wish.modules.map((mention) => this.#find(mention)));
      case 'remove':
        return wish.modules
          .flatMap((mention) => this.#find(mention))
          .map((module) => this.#move('removeModule', { module }, say('Remove ', '删除') + this.#name(module)));
      case 'describe':
        return [this.#describe()];
    }
  }

  #move(action: string, input: object, about: string): Move {
    return { call: invoke(this.#canvas, action, input), about };
  }

  #name(id: string): string {
    const [type, ...number] = id.split('-') as [string];
    return [this.#say(type[0]!.toUpperCase() + type.slice(1), CHINESE[type]!), ...number].join(' ');
  }

  /** A module that is not there is named all the same: the reducers refuse it, and with it the whole plan. */
  #find({ type, number, frequency, all, implied }: Mention): string[] {
    const isOf = (kind?: string) => (id: string) => !kind || id.startsWith(kind);
    if (!type && this.#it.length > 0 && this.#it.every(isOf(implied))) return this.#it;
    type ??= implied;
    if (!type) throw new Doubt(this.#say('Which module do you mean?', '你指的是哪个模块？'));
    if (number && type !== 'output') return [`${type}-${number}`];

    const ids: string[] = (this.#canvas.state?.modules ?? [])
      .filter(({ parameters }: Data) => !frequency || frequency === (parameters.frequency ?? parameters.cutoff))
      .map(({ id }: Data) => id)
      .filter(isOf(type));
    const fresh = ids.filter((id) => this.#added.includes(id));
    const found = fresh.length > 0 && !all ? fresh : ids;
    if (found.length < 2 || all) return found.length > 0 ? found : [type];
    const names = found.map((id) => this.#name(id));
    throw new Doubt(this.#say(`Which do you mean: ${names.join(' or ')}?`, `你指的是哪一个：${names.join('、')}？`));
  }

  #add(type: string, parameters: object): Move {
    const say = this.#say;
    const about = say(`Add ${/^o/.test(type) ? 'an' : 'a'} ${type}`, `添加${CHINESE[type]}`);
    return {
      ...this.#move('addModule', { type, parameters }, about),
      done: ({ id }) => say(`Add ${this.#name(id)}: done.`, `添加${this.#name(id)}：已完成。`),
    };
  }

  #set(module: string, text: string): Move[] {
    const name = this.#name(module);
    return Object.entries(settingsIn(text, module.split('-')[0]!)).map(([parameter, value]) =>
      this.#move(
        'setParameter',
        { module, parameter, value },
        this.#say(
          `Set the ${parameter} of ${name} to ${value}`,
          `把${name.replace(/\d$/, '$& ')}的${CHINESE[parameter]}设为 ${value}`,
        ),
      ),
    );
  }

  /** The cables between two modules, whichever way they run, or all the cables of one. */
  #disconnect([ones, others]: string[][]): (Move | string)[] {
    const joins = (a: string, b: string): boolean => ones!.includes(a) && (others?.includes(b) ?? true);
    const cables = (this.#canvas.state?.cables ?? []).filter(
      ({ from, to }: Data) => joins(from, to) || joins(to, from),
    );
    this.#it = ones!;
    if (cables.length === 0) return [this.#say('There is no such cable.', '没有这样的连线。')];
    return cables.map((cable: Data) => {
      const [from, to] = [this.#name(cable.from), this.#name(cable.to)];
      return this.#move('disconnect', cable, this.#say(`Disconnect ${from} from ${to}`, `断开${from} → ${to}`));
    });
  }

  #describe(): string {
    const { modules = [], cables = [] } = this.#canvas.state ?? {};
    const lines = modules.map(({ id, parameters }: Data) => {
      const values = Object.entries(parameters).map(([name, value]) => `${this.#say(name, CHINESE[name]!)} ${value}`);
      const ends = cables.filter(({ from }: Data) => from === id).map(({ to }: Data) => this.#name(to));
      return `- ${this.#name(id)} (${values.join(', ')})${ends.length > 0 ? ` → ${ends.join(', ')}` : ''}`;
    });
    return lines.join('\n') || this.#say('The canvas is empty.', '画布是空的。');
  }
}

/** Whether a wish must see the state, or the new ids, that the wishes before it leave. */
const waits = ({ verb }: Wish, before?: Wish): boolean =>
  verb === 'describe' || verb === 'disconnect' || (verb !== 'add' && /add|remove/.test(before?.verb ?? ''));

export const synth: Skill = {
  needs: ['canvas'],
  example: ['Add an oscillator at 220 Hz and connect it to the output', '添加一个 220 Hz 的振荡器，并连接到输出'],
  read(clauses, { say }) {
    const planner = new Planner(say);
    return synthWishes(clauses).map((wish, index, wishes): Task => ({
      at: wish.at,
      waits: waits(wish, wishes[index - 1]),
      plan: (page, results) => planner.plan(wish, page.find('canvas')!, results),
    }));
  },
};

// The manifest is read from the source text, so it is compared here with the classes as they run.
import { describe, expect, it } from 'vitest';
import { describeElements } from '../../scripts/manifest.js';
import * as exported from '../../src/index.ts';

const [{ declarations }] = describeElements().modules;
const names = (items) => items.map(({ name }) => name).sort();

describe.each(['AgentPanel', 'AgentInspector'])('the manifest of %s', (name) => {
  const { attributes, members } = declarations.find((declaration) => declaration.name === name);
  const { observedAttributes, elementProperties } = exported[name];

  it('has the attributes that the element observes', () => {
    expect(names(attributes.filter(({ fieldName }) => fieldName))).toEqual(observedAttributes.toSorted());
  });

  it('has the properties that a host may set', () => {
    const settable = [...elementProperties].filter(([, { state }]) => !state).map(([property]) => property);
    expect(names(members.filter(({ kind, readonly }) => kind === 'field' && !readonly))).toEqual(settable.sort());
  });

  it('has no private, internal or lifecycle member', () => {
    expect(members.filter(({ name }) => /^[#_[]|Callback$|^(render|styles|properties)$|update/i.test(name))).toEqual(
      [],
    );
  });
});

/** The name in a form that every provider takes. Moonshot wants a letter first. */
export const portableName = (name: string): string =>
  name
    .replace(/[^\w-]/g, '_')
    .replace(/^(?![a-z])/i, 'tool_')
    .slice(0, 64);

/** The tools in the same order, under portable names. A name that is already portable stays, and no other takes it. */
export function withPortableNames<Tool extends { name: string; description: string }>(tools: readonly Tool[]): Tool[] {
  const taken = new Set(tools.map(({ name }) => name));
  return tools.map((tool) => {
    const portable = portableName(tool.name);
    if (portable === tool.name) return tool;
    let name = portable;
    for (let n = 2; taken.has(name); n++) name = `${portable.slice(0, 58)}_${n}`;
    taken.add(name);
    // Instructions and results still call the tool by the host's name.
    return { ...tool, name, description: `(${tool.name}) ${tool.description}` };
  });
}

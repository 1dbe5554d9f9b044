// The page of a report. It runs after filters.js.
//
// The buttons stand for states of cells and for rules. The heat maps and the findings are linked by
// op: a state also selects the findings of the ops that have such a cell, and a rule also selects
// the rows of the ops that have such a finding.

const ops = new Map();
function opNamed(name) {
  if (!ops.has(name)) ops.set(name, {findings: [], cells: []});
  return ops.get(name);
}

const rows = all('.grid').flatMap(grid => {
  const headings = all('thead th', grid).map(heading => heading.textContent);
  return all('tbody tr', grid).map(node => {
    const op = node.dataset.row.split('.')[0];
    const cells = all('td[title]', node).map(cell => ({
      state: cell.textContent,
      dtypes: [headings[cell.cellIndex]],
      text: cell.title.toLowerCase(),
    }));
    opNamed(op).cells.push(...cells);
    return {node, op, cells};
  });
});

const findings = all('.finding').map(node => {
  const {op, rule} = node.dataset;
  const cells = op === '' ? [] : opNamed(op).cells;
  // A finding that names no dtype is about all the dtypes of its op.
  const dtypes = node.dataset.dtypes?.split(',') ?? cells.flatMap(cell => cell.dtypes);
  const states = cells.filter(cell => dtypes.includes(cell.dtypes[0])).map(cell => cell.state);
  const finding = {node, op, rule, dtypes, topics: [rule, ...states], text: searchText(node)};
  if (op !== '') opNamed(op).findings.push(finding);
  return finding;
});

for (const op of ops.values()) {
  for (const cell of op.cells) {
    const related = op.findings.filter(finding => finding.dtypes.includes(cell.dtypes[0]));
    cell.topics = [cell.state, ...related.map(finding => finding.rule)];
  }
}

const lists = all('details.list, details.repeats').map(node => ({node, startsOpen: node.open}));

setUpFilters((matches, isFiltered) => {
  for (const row of rows) row.node.hidden = !row.cells.some(matches);
  for (const finding of findings) finding.node.hidden = !matches(finding);
  for (const map of all('.heat-map')) {
    map.hidden = isFiltered && !map.querySelector('tbody tr:not([hidden])');
  }
  for (const {node, startsOpen} of lists) {
    node.hidden = !node.querySelector('.finding:not([hidden])');
    node.open = isFiltered || startsOpen;
  }
  const shown = [...rows, ...findings].filter(({node}) => !node.hidden);
  byId('nothing').hidden = shown.length > 0;
  return countOps(new Set(shown.map(({op}) => op).filter(Boolean)).size, ops.size, isFiltered);
});

// Draws a query's graph: from left to right where that fits, and else as a list beside its edges.
'use strict';

const LEAST_CARD_WIDTH = 150;
const LANE_WIDTH = 14;
const DOT_TOP = 20;

// Gives each step a rank along the flow, and a lane across it. The steps come inputs first.
function layOut(steps) {
  const nodes = new Map(steps.map(step => [step.id, {step, consumers: []}]));
  const all = [...nodes.values()];
  all.forEach(node => {
    node.inputs = node.step.inputs.map(id => nodes.get(id));
    node.inputs.forEach(input => input.consumers.push(node));
    node.rank = Math.max(-1, ...node.inputs.map(input => input.rank)) + 1;
  });
  // A short branch moves up to the step that reads it, so that its edge stays short.
  [...all].reverse().filter(node => node.consumers.length > 0)
      .forEach(node => { node.rank = Math.min(...node.consumers.map(consumer => consumer.rank)) - 1; });
  const lastInLane = [];
  all.forEach(node => {
    const hasLeft = consumer => consumer.lane !== undefined && consumer.rank <= node.rank;
    const isFree = last => last.consumers.length > 0 && last.consumers.every(hasLeft);
    const continued = node.inputs.find(input => lastInLane[input.lane] === input);
    const free = lastInLane.findIndex(isFree);
    node.lane = continued?.lane ?? (free >= 0 ? free : lastInLane.length);
    lastInLane[node.lane] = node;
  });
  return all;
}

// Marks the steps of each sequence's children as drained, active or waiting.
function markTurns(nodes, sequences) {
  [...nodes].reverse().forEach(node => node.inputs.forEach((input, index) => {
    input.turn ??= sequences[node.step.sequence]?.children[index]?.state ?? node.turn;
  }));
}

function seamLines(sequence, seams) {
  return sequence.children.slice(1).map((child, index) => {
    const before = sequence.children[index].name;
    const seam = child.state === 'waiting' ? undefined : seams.find(each => each.from === before && each.to === child.name);
    return element('div', seam ? 'junction crossed' : 'junction',
        element('div', '', `${before} → ${child.name}`),
        element('div', 'quiet', seam ? `seam at ${clock(seam.time)}` : 'seam ahead'));
  });
}

function flowOf({role, rowsIn, rowsOut}) {
  if (role === 'step') return `${compact(rowsIn)} in · ${compact(rowsOut)} out`;
  return `${compact(rowsOut)} ${{source: 'read', table: 'read', output: 'written'}[role] ?? 'rows'}`;
}

function stepCard({step, turn}, status) {
  const detail = element('div', 'detail', step.detail);
  detail.title = step.detail;
  const flow = element('div', 'flow', flowOf(step), ...(step.role === 'source' && turn ? [element('span', 'phase', turn)] : []));
  flow.title = `${whole(step.rowsIn)} in, ${whole(step.rowsOut)} out, in all runs`;
  return element('div', `step ${step.role} ${turn ?? ''}`,
      element('div', '', element('strong', '', step.role === 'output' ? `to ${step.step}` : step.step), ' ', step.name ?? ''),
      detail,
      ...(step.role === 'sequence' ? seamLines(status.sequences[step.sequence], status.seams) : [flow]),
      ...(step.rowsHeld > 0 ? [element('div', 'held', `${compact(step.rowsHeld)} held`)] : []));
}

// What each step's held rows wait for, with a line for each kind of row.
function waits(steps) {
  return steps.filter(step => step.waitsFor).flatMap(step => [
    element('dt', '', element('strong', '', step.step), ' ', step.name ?? ''),
    element('dd', '', step.waitsFor.replaceAll('. ', '\n').replace(/(\d\d)T([\d:.]+)Z/g, '$1 $2')),
  ]);
}

function edgeAcross(from, to) {
  const [x1, y1] = [from.card.offsetLeft + from.card.offsetWidth, from.card.offsetTop + DOT_TOP];
  const [x2, y2] = [to.card.offsetLeft, to.card.offsetTop + DOT_TOP];
  const gap = parseFloat(getComputedStyle(to.card.parentNode).columnGap);
  const bend = to.lane > from.lane ? x1 : x2 - gap;
  return `M${x1},${y1} H${bend} C${bend + 0.7 * gap},${y1} ${bend + 0.3 * gap},${y2} ${bend + gap},${y2} H${x2}`;
}

const dotOf = node => [(node.lane + 0.5) * LANE_WIDTH, node.card.offsetTop + DOT_TOP];

function edgeDown(from, to) {
  const [[x1, y1], [x2, y2]] = [dotOf(from), dotOf(to)];
  const bend = to.lane > from.lane ? y1 : y2 - 2 * DOT_TOP;
  return `M${x1},${y1} V${bend} C${x1},${bend + DOT_TOP} ${x2},${bend + DOT_TOP} ${x2},${bend + 2 * DOT_TOP} V${y2}`;
}

function drawGraph(status) {
  const nodes = layOut(status.steps);
  markTurns(nodes, status.sequences);
  const ranks = 1 + Math.max(0, ...nodes.map(node => node.rank));
  const lanes = 1 + Math.max(0, ...nodes.map(node => node.lane));
  const steps = byId('steps');
  const isAcross = steps.parentNode.clientWidth >= ranks * LEAST_CARD_WIDTH;
  steps.className = isAcross ? 'across' : 'down';
  steps.style.paddingLeft = isAcross ? '0' : `${lanes * LANE_WIDTH + 6}px`;
  show('steps', ...nodes.map(node => {
    const card = stepCard(node, status);
    if (isAcross) card.style.gridArea = `${node.lane + 1} / ${node.rank + 1}`;
    return card;
  }));
  show('waits', ...waits(status.steps));
  nodes.forEach((node, index) => { node.card = steps.children[index]; });
  show('edges',
      ...nodes.flatMap(node => node.inputs.map(input =>
        shape('path', {class: input.turn ?? '', d: (isAcross ? edgeAcross : edgeDown)(input, node)}))),
      ...nodes.map(node => {
        const [cx, cy] = isAcross ? [node.card.offsetLeft, node.card.offsetTop + DOT_TOP] : dotOf(node);
        return shape('circle', {class: node.turn ?? '', cx, cy, r: isAcross && node.inputs.length === 0 ? 0 : 3.5});
      }));
}

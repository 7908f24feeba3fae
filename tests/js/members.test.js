// How a layer finds its parameters and sublayers.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as sp from "sampan";

const { nn } = sp;
const line = () => new nn.Linear(1, 1, { bias: false });
const layerWith = (fields) => Object.assign(new nn.Layer(), fields);
const names = (layer) => Object.keys(layer.stateDict());

test("members are found in arrays, and a link to the parent is no loop", () => {
  const blocks = [line(), new nn.Dropout()];
  const stack = layerWith({ blocks, count: nn.buffer(sp.zeros([])), scratch: sp.zeros([]) });
  blocks[0].parent = stack;
  blocks[1].context = { stack };
  assert.deepEqual(names(stack), ["blocks.0.weight", "count"]);
  assert.equal(stack.parameters().length, 1);
  assert.equal(stack.eval().blocks[1].training, false);
});

test("members in objects, Maps and Sets are trained, saved and switched", () => {
  class Pair {
    left = line();
  }
  const make = () =>
    layerWith({
      grid: [[line()]],
      heads: { a: line(), more: [{ b: line() }], drop: new nn.Dropout() },
      table: new Map([
        ["c", line()],
        [7, nn.parameter(sp.ones([1]))],
      ]),
      bag: new Set([line()]),
      pair: new Pair(),
    });
  const [net, copy] = [make(), make()];
  const weights = ["grid.0.0", "heads.a", "heads.more.0.b", "table.c", "bag.0", "pair.left"];
  assert.deepEqual(names(net).sort(), [...weights.map((at) => `${at}.weight`), "table.7"].sort());
  assert.equal(net.eval().heads.drop.training, false);

  net.optimizer = new sp.optimizer.SGD({ parameters: net.parameters(), learningRate: 0.25 });
  net.table.get(7).sum().backward();
  net.optimizer.step();
  copy.setStateDict(sp.deserialize(sp.serialize(net.stateDict())));
  assert.equal(copy.table.get(7).item(), 0.75);
  assert.equal(copy.heads.a.weight.item(), net.heads.a.weight.item());
});

test("a second name for a member changes neither the order nor what must be loaded", () => {
  const [first, second] = [line(), line()];
  const net = layerWith({ byName: { second }, first, second });
  assert.deepEqual(net.parameters(), [first.weight, second.weight]);
  net.setStateDict({ "first.weight": sp.ones([1, 1]), "second.weight": sp.zeros([1, 1]) });
  assert.deepEqual([first.weight.item(), second.weight.item()], [1, 0]);
  assert.throws(() => net.setStateDict({ "first.weight": first.weight }), /lacks/);
});

test("a layer may list its private members", () => {
  class Secretive extends nn.Layer {
    #inner = line();
    members() {
      return { ...this, inner: this.#inner };
    }
  }
  assert.deepEqual(names(new Secretive()), ["inner.weight"]);
});

test("a dense graph or a long chain of plain data is searched to its end", () => {
  const nodes = Array.from({ length: 50 }, () => ({}));
  for (const node of nodes) node.neighbours = [...nodes];
  let chain = { nodes, last: line() };
  for (let i = 0; i < 50_000; i++) chain = { next: chain };
  assert.equal(layerWith({ chain }).parameters().length, 1);
});

test("a member that has no name of its own is refused", () => {
  const clash = layerWith({ "a.b": line(), a: { b: line() } });
  assert.throws(() => clash.stateDict(), /two members have the name "a.b.weight"/);
  assert.throws(() => names(layerWith({ table: new Map([[{}, line()]]) })), /got Object/);
  assert.throws(() => names(layerWith({ [Symbol()]: line() })), /got Symbol/);
  assert.deepEqual(names(layerWith({ cache: new Map([[{}, sp.ones([1])]]) })), []);
});

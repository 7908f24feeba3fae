/** Python cells that recurse through C, deeper than a worker's stack allows. */
export const RECURSIONS = [
  "import paddle\nclass Net(paddle.nn.Layer):\n    def forward(self, x): return self(x + 1)\nNet()(paddle.ones([1]))",
  "class A:\n    def __len__(self): return len(self)\nlen(A())",
  "class A:\n    def __getattr__(self, name): return self.other\nA().x",
  "class A:\n    def __lt__(self, other): [self, other].sort()\nA() < A()",
  "import functools\n@functools.lru_cache\ndef fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(500)",
];

/** A class for each of the core's update rules, which also has the defaults of its settings. */
import { checkCount } from "../arguments.js";
import { Optimizer, type OptimizerOptions } from "./optimizer.js";

export interface AdamSettings {
  beta1?: number;
  beta2?: number;
  epsilon?: number;
}

/** Moves each parameter against its gradient. */
export class SGD extends Optimizer {
  constructor(options: OptimizerOptions) {
    checkCount("SGD", arguments, 1);
    super("SGD", options);
  }
}

/** Moves with a velocity, to which each gradient adds. */
export class Momentum extends Optimizer {
  constructor(
    options: OptimizerOptions<{ momentum?: number; useNesterov?: boolean; rescaleGrad?: number }>,
  ) {
    checkCount("Momentum", arguments, 1);
    super("Momentum", options);
  }
}

/** Divides each gradient by the root of the sum of its squares so far. */
export class Adagrad extends Optimizer {
  constructor(options: OptimizerOptions<{ epsilon?: number; initialAccumulatorValue?: number }>) {
    checkCount("Adagrad", arguments, 1);
    super("Adagrad", options);
  }
}

/** Scales each gradient by the size of recent moves over that of recent gradients. */
export class Adadelta extends Optimizer {
  constructor(options: OptimizerOptions<{ epsilon?: number; rho?: number }>) {
    checkCount("Adadelta", arguments, 1);
    super("Adadelta", options);
  }
}

/** Divides each gradient by its recent root mean square, or if `centered` its deviation. */
export class RMSProp extends Optimizer {
  constructor(
    options: OptimizerOptions<{
      rho?: number;
      epsilon?: number;
      momentum?: number;
      centered?: boolean;
    }>,
  ) {
    checkCount("RMSProp", arguments, 1);
    super("RMSProp", options);
  }
}

/** Moves by the gradient's running mean over its running root mean square. */
export class Adam extends Optimizer {
  constructor(options: OptimizerOptions<AdamSettings & { amsgrad?: boolean }>) {
    checkCount("Adam", arguments, 1);
    super("Adam", options);
  }
}

/** Adam whose `weightDecay`, 0.01 by default, shrinks the weights directly. */
export class AdamW extends Optimizer {
  constructor(options: OptimizerOptions<AdamSettings & { amsgrad?: boolean }>) {
    checkCount("AdamW", arguments, 1);
    super("AdamW", options);
  }
}

/** Adam that divides by the largest recent gradient. */
export class Adamax extends Optimizer {
  constructor(options: OptimizerOptions<AdamSettings>) {
    checkCount("Adamax", arguments, 1);
    super("Adamax", options);
  }
}

/** Adam whose move is scaled to the norm of each parameter. */
export class Lamb extends Optimizer {
  constructor(
    options: OptimizerOptions<AdamSettings & { lambWeightDecay?: number; alwaysAdapt?: boolean }>,
  ) {
    checkCount("Lamb", arguments, 1);
    super("Lamb", options);
  }
}

/** Adam with Nesterov's momentum. Its default rate is 0.002. */
export class NAdam extends Optimizer {
  constructor(options: OptimizerOptions<AdamSettings & { momentumDecay?: number }>) {
    checkCount("NAdam", arguments, 1);
    super("NAdam", options, 0.002);
  }
}

/** Adam that relies on the root mean square only as its samples add up. */
export class RAdam extends Optimizer {
  constructor(options: OptimizerOptions<AdamSettings>) {
    checkCount("RAdam", arguments, 1);
    super("RAdam", options);
  }
}

/** Moves by the gradient's sign alone, in steps that grow for as long as it stays the same. */
export class Rprop extends Optimizer {
  constructor(
    options: OptimizerOptions<{
      minRate?: number;
      maxRate?: number;
      etaMinus?: number;
      etaPlus?: number;
    }>,
  ) {
    checkCount("Rprop", arguments, 1);
    super("Rprop", options);
  }
}

/** Moves against the mean of the last `batchNum` gradients. */
export class ASGD extends Optimizer {
  constructor(options: OptimizerOptions<{ batchNum?: number }>) {
    checkCount("ASGD", arguments, 1);
    super("ASGD", options);
  }
}

package org.hexagondiff;

/** The part of a question to set, so that a refusal goes away. */
public enum Setting {
  /** {@link LoadOptions#withOutput} */
  OUTPUT,
  /** {@link LoadOptions#withShape} */
  SHAPE,
  /** {@link LoadOptions#withFixed} */
  FIXED_INPUT,
  /** {@link LoadOptions#withVaried} */
  VARY,
  /** {@link Property#epsilon(double)} */
  EPSILON,
  /** {@link Property#top1()} */
  TOP_1,
  /** {@link Property#top1(double, Scores)} */
  SCORES,
  /** {@link Property#withClassAxis} */
  CLASS_AXIS,
  /** {@link Neighbourhood#withClip} */
  CLIP,
  /** The JVM's largest heap, which is set when it starts */
  HEAP
}

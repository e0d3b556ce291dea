package org.hexagondiff.bound;

public final class Tune {
  public static double p(String n, double d) {
    return Double.parseDouble(System.getProperty(n, "" + d));
  }

  public static final double LEAN = p("lean", 1),
      NARROW = p("narrow", 0.05),
      LR = p("lr", 0.3),
      DECAY = p("decay", 0.93),
      B1 = p("b1", 0.6),
      B2 = p("b2", 0.9),
      MU = p("mu", 2),
      MIX = p("mix", 0.2),
      AVG = p("avg", 0.3),
      NORM = p("norm", 0),
      THETA = p("theta", 1),
      ITER = p("iter", 10),
      RITER = p("riter", 30),
      IITER = p("iiter", 10),
      INITER = p("initer", 0),
      CONC = p("conc", 0.15),
      REFRESH = p("refresh", 1),
      WLR = p("wlr", 0.5),
      SIDE = p("side", 0.5),
      LOG = p("log", 0),
      KEEP = p("keep", 0.9),
      A = p("a", 0),
      LS = p("ls", 1),
      SL = p("sl", 0.05),
      SF = p("sf", 0.01),
      SW = p("sw", 1),
      INS = p("ins", 0),
      WP = p("wp", 1),
      CS = p("cs", 0),
      EARLY = p("early", 1),
      BACK = p("back", 1),
      CITER = p("citer", 3),
      B = p("b", 0),
      C = p("c", 36),
      D = p("d", 0);
}

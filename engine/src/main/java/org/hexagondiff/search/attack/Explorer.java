package org.hexagondiff.search.attack;

import java.util.BitSet;
import java.util.SplittableRandom;
import org.hexagondiff.graph.Limits;

/**
 * Decides what to evaluate next. It first climbs each aim from the centre, the most promising
 * first. Later climbs start from the best of a few random points, drawn from the whole box or
 * around a record, or from a point that the prover suggested. Where a network has steps, walks take
 * turns with the climbs.
 */
final class Explorer {
  /** So many aims are climbed from the centre before other starts get every second turn. */
  private static final int OPENING = 4;

  private static final int LONGEST_WALK = 4096;
  private static final int REFINING_WALK = 64;

  private final Domain domain;
  private final Landscape landscape;
  private final Climb climb;
  private final Bisection bisection;
  private final Walk walk;
  private final boolean stepped;
  private final double[] point;
  private final double[] origin;
  private final Best scouted;
  private final Best suggested;
  private final BitSet opened = new BitSet();
  private SplittableRandom random = new SplittableRandom(0);
  private int suggestedAim;
  private long climbs;
  private long walked;
  private int aim;
  private int scouts;
  private double reach;
  private boolean local;
  private boolean refining;

  Explorer(Domain domain, Landscape landscape) {
    this.domain = domain;
    this.landscape = landscape;
    climb = new Climb(domain);
    bisection = new Bisection(domain);
    walk = new Walk(domain, landscape.grid());
    stepped = landscape.jumps();
    point = new double[domain.size()];
    origin = new double[point.length];
    scouted = new Best(point.length);
    suggested = new Best(point.length);
  }

  void reset(long seed) {
    random = new SplittableRandom(seed);
    climb.abandon();
    walk.abandon();
    walked = 0;
    bisection.reset();
    suggested.clear();
    opened.clear();
    climbs = 0;
    scouts = 0;
  }

  /** Whether a climb, a bisection or a refining walk is under way. */
  boolean isBusy() {
    return climb.isRunning() || bisection.isRunning() || (walk.isRunning() && refining);
  }

  /** Tries the usable point nearest to a suggestion, and keeps the best one as a start. */
  void probe(double[] suggestion) {
    for (int i = 0; i < point.length; i++) {
      point[i] = domain.snap(i, suggestion[i]);
    }
    visit(point);
    int highest = landscape.highestAim();
    if (suggested.offer(point, landscape.value(highest))) {
      suggestedAim = highest;
    }
  }

  /** Drops the present climb for one from the given point. */
  void refine(double[] from) {
    System.arraycopy(from, 0, point, 0, point.length);
    visit(point);
    scouts = 0;
    if (stepped) {
      refining = true;
      walk.start(point, landscape.highestAim(), REFINING_WALK);
    }
    climb.start(point, landscape.highestAim(), logUniform(0x1p-8, 0.5), 0, 6);
    climb.advance(landscape);
  }

  /** Does one small piece of work: at most one evaluation and its gradients. */
  void step() {
    if (bisection.isRunning()) {
      bisection.step(landscape);
    } else if (climb.isRunning()) {
      visit(climb.point());
      climb.advance(landscape);
    } else if (scouts > 0) {
      scout();
    } else if (walk.isRunning()) {
      walked++;
      bisection.notice(walk.step(landscape, random), landscape);
    } else if (isTimeToWalk()) {
      startWalk();
    } else {
      plan();
    }
  }

  private void visit(double[] at) {
    landscape.visit(at);
    bisection.notice(at, landscape);
  }

  /** Where a network has steps, walks get half of the evaluations. */
  private boolean isTimeToWalk() {
    return stepped
        && climbs >= 2
        && domain.freeInputs() > 0
        && 2 * walked < landscape.evaluations();
  }

  /** Walks grow longer as the search goes on. Most take up a record, and some start afresh. */
  private void startWalk() {
    refining = false;
    int chosen = chooseAim();
    Best record = landscape.records.best(chosen);
    for (int i = 0; i < point.length; i++) {
      point[i] = domain.snap(i, domain.lower[i] + random.nextDouble() * domain.width(i));
    }
    boolean afresh = !record.isPresent() || random.nextInt(4) == 0;
    walk.start(
        afresh ? point : record.point, chosen, (int) Math.min(32 + walked / 4, LONGEST_WALK));
  }

  private void plan() {
    climbs++;
    if (suggested.isPresent() && climbs % 3 == 0) {
      climb.start(suggested.point, suggestedAim, logUniform(0x1p-7, 0.25), softness(), patience());
      suggested.clear();
    } else if (opened.cardinality() < landscape.records.aims()
        && (climbs <= OPENING
            || climbs % 2 == 0
            || (domain.freeInputs() > Limits.FEW_TO_SAMPLE && climbs <= 32))) {
      open();
    } else {
      aim = chooseAim();
      Best record = landscape.records.best(random.nextInt(4) == 0 ? chooseAim() : aim);
      local = record.isPresent() && random.nextBoolean();
      System.arraycopy(record.point, 0, origin, 0, origin.length);
      boolean few = domain.freeInputs() <= Limits.FEW_TO_SAMPLE;
      reach = local ? logUniform(few ? 0x1p-9 : 0x1p-4, few ? 0.5 : 1) : 1;
      scouts = few ? 1 << random.nextInt(2, 7) : 1;
      scouted.clear();
    }
  }

  /** Climbs from the centre towards the highest aim that has not had its turn. */
  private void open() {
    domain.centre(point);
    visit(point);
    Records records = landscape.records;
    aim = opened.nextClearBit(0);
    for (int other = aim + 1; other < records.aims(); other++) {
      aim = !opened.get(other) && records.value(other) > records.value(aim) ? other : aim;
    }
    opened.set(aim);
    climb.start(point, aim, 0.5, 0, 1);
    climb.advance(landscape);
  }

  /** The highest of a few random aims or of them all, so that none starves. */
  private int chooseAim() {
    Records records = landscape.records;
    int kind = random.nextInt(3);
    int draws = kind == 0 ? records.aims() : kind == 1 ? records.aims() / 3 : 0;
    int chosen = random.nextInt(records.aims());
    for (int draw = 0; draw < draws; draw++) {
      int other = kind == 0 ? draw : random.nextInt(records.aims());
      chosen = records.value(other) > records.value(chosen) ? other : chosen;
    }
    return chosen;
  }

  private void scout() {
    // Drawing beyond the box puts a share of the inputs on its faces, where maxima often lie.
    double spread = local ? reach : logUniform(0.5, 2);
    for (int i = 0; i < point.length; i++) {
      double middle = local ? origin[i] : 0.5 * domain.lower[i] + 0.5 * domain.upper[i];
      point[i] = domain.snap(i, middle + (2 * random.nextDouble() - 1) * spread * domain.width(i));
    }
    visit(point);
    boolean best = scouted.offer(point, landscape.value(aim));
    if (--scouts == 0 && scouted.isPresent()) {
      double stride =
          reach * logUniform(domain.freeInputs() <= Limits.FEW_TO_SAMPLE ? 0x1p-5 : 0x1p-3, 1);
      climb.start(scouted.point, aim, stride, softness(), patience());
      if (best) {
        climb.advance(landscape);
      }
    }
  }

  private double softness() {
    return random.nextInt(3) == 0 ? 0 : logUniform(0x1p-7, 1);
  }

  /** Climbs grow more thorough as the search goes on. */
  private int patience() {
    return (int) Math.min(3 + climbs / 8, 12);
  }

  private double logUniform(double least, double most) {
    return least * StrictMath.pow(most / least, random.nextDouble());
  }
}

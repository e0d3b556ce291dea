package org.hexagondiff.cli.shell;

import org.hexagondiff.Norm;
import org.hexagondiff.Scores;
import picocli.CommandLine.Model.CommandSpec;

/** Declares the parameters and options that say what is asked, and about which region. */
public final class QuestionOptions {
  private QuestionOptions() {}

  public static void declareProperty(CommandSpec spec) {
    Arguments.addValue(spec, "--epsilon", "E", "Prove that the outputs are at most E apart.");
    declareDistance(spec);
    Arguments.addFlag(spec, "--top-1", "Prove that both networks pick the same class.");
    Arguments.addValue(
        spec,
        "--confidence",
        "D",
        "With --top-1: only where the first network gives a class a probability of at least D.");
    declareScores(spec);
  }

  public static void declareScores(CommandSpec spec) {
    Arguments.addChoice(
        spec,
        "--scores",
        new Scores[] {Scores.LOGITS, Scores.PROBABILITIES},
        "With --confidence: what the first network's outputs are. Default: told from the model.");
  }

  public static void declareDistance(CommandSpec spec) {
    Arguments.addValue(
        spec, "--rtol", "R", "Count only what an output differs by beyond R * |first|.");
    declareNorm(spec);
  }

  public static void declareModels(CommandSpec spec) {
    Arguments.addFile(spec, "FIRST", true, "The first ONNX model.");
    Arguments.addFile(spec, "SECOND", true, "The second ONNX model.");
  }

  public static void declareRegion(CommandSpec spec) {
    Arguments.addFile(spec, "SPEC", false, "The region as VNN-LIB, unless --ranges or --around.");
    declareRegionFlags(spec);
  }

  public static void declareRegionFlags(CommandSpec spec) {
    Arguments.addPath(spec, "--ranges", "FILE.csv", "The region as each input's low and high.");
    declareAround(spec);
  }

  public static void declareAround(CommandSpec spec) {
    Arguments.addPath(
        spec, "--around", "SAMPLES", "Ask about each sample of a .npy, .npz or CSV file.");
    Arguments.addValue(spec, "--radius", "R", "Each input moves by itself, by up to R.");
    Arguments.addValue(spec, "--shift", "S", "All inputs move together, by up to S.");
    Arguments.addValue(
        spec, "--scale", "G", "All inputs are multiplied by one factor from 1 - G to 1 + G.");
    Arguments.addPath(
        spec, "--along", "FILE", "Add each row of FILE times its own factor in [-1, 1].");
    Arguments.addFlag(spec, "--between", "Move from each sample to the next.");
    Arguments.addPath(spec, "--radii", "FILE", "Each input moves by its own radius.");
    Arguments.addValue(spec, "--clip", "LO,HI", "Last, keep every input within these limits.");
  }

  public static void declareNorm(CommandSpec spec) {
    Arguments.addChoice(
        spec, "--norm", Norm.values(), "How the outputs' distance is measured. Default: linf.");
  }

  public static void declareSecondOutput(CommandSpec spec) {
    Arguments.addValue(
        spec, "--second-output", "NAME", "The second model's output, if its name is another.");
  }
}

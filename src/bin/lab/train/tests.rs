//! The trainer against the engine, against calculus and against being killed.

use std::fs;
use std::path::Path;

use chuhe::board::Position;
use chuhe::eval::training::{BLOCK, BUCKETS, HIDDEN, Shape, Size};
use chuhe::eval::{Evaluator, Network};
use chuhe::plumbing::checksum;
use clap::Parser;
use rand::prelude::*;
use tempfile::TempDir;

use super::Train;
use super::backprop::{Block, Pass, measure};
use super::checkpoint::Checkpoint;
use super::model::Model;
use super::optimiser::{Optimiser, Step};
use super::trainer::{Recipe, Samples, Trained, Trainer};
use crate::Command;
use crate::labels::{Games, Labels};
use crate::openings::random_positions;
use crate::shard::TrainingGame;

const FULL: Size =
    Size { width: 128, relation_width: 128, input_buckets: 8, hidden: 0, is_extended: true };

fn model(size: Size) -> Model {
    let mut model = Model::random(Shape::new(size).unwrap(), &mut StdRng::seed_from_u64(1));
    model.blocks.iter_mut().flat_map(|block| &mut block.0).for_each(|weight| *weight *= 1.5);
    model
}

fn samples(shape: Shape, positions: &[Position]) -> Samples {
    let mut samples = Samples::default();
    for position in positions {
        samples.add(shape, position, 0.9);
    }
    samples
}

fn scores(model: &Model, positions: &[Position]) -> Vec<f32> {
    let (samples, mut pass) = (samples(model.shape, positions), Pass::new(model.shape));
    (0..positions.len()).map(|index| pass.forward(model, samples.at(index))).collect()
}

fn gradient(model: &Model, samples: &Samples) -> Model {
    let (mut gradient, mut pass) = (Model::zero(model.shape), Pass::new(model.shape));
    for index in 0..samples.entries.len() {
        pass.learn(model, samples.at(index), &mut gradient);
    }
    gradient
}

fn folder_of_games(flags: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let words = ["lab", "selfplay", folder.path().to_str().unwrap(), "--nodes=1"];
    Command::parse_from([&words, flags].concat()).run().unwrap();
    folder
}

fn self_play(seed: &str, games: &str) -> Games {
    let folder = folder_of_games(&["--seed", seed, "--games", games, "--whole-percent=100"]);
    Games::read(&[folder.path().into()], u64::MAX).unwrap()
}

/// The command that trains `output` on the games beside it.
fn train_command(output: &Path, flags: &[&str]) -> Train {
    let [games, output] = [output.parent().unwrap(), output].map(|it| it.to_str().unwrap());
    match Command::parse_from([&["lab", "train", games, "-o", output], flags].concat()) {
        Command::Train(train) => train,
        _ => unreachable!(),
    }
}

fn trained(recipe: Recipe, games: &Games, first: Model) -> Trained {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::open(&folder.path().join("state")).unwrap();
    Trainer::new(recipe, games, first).run(checkpoint, recipe.epochs).unwrap()
}

fn learnt_positions(games: &[TrainingGame], labels: Labels) -> Vec<Position> {
    let mut positions = Vec::new();
    for game in games {
        labels.each(game, |_| true, |position, _| positions.push(position.clone()));
    }
    positions
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    const STEP: f32 = 0.002;
    let positions: Vec<_> = random_positions(400).into_iter().step_by(50).collect();
    let mut model = model(FULL);
    let samples = samples(model.shape, &positions);
    let (mut miss, mut size) = (0.0, 0.0);
    for (index, block) in gradient(&model, &samples).blocks.iter().enumerate() {
        let lane =
            (0..BLOCK).max_by(|&a, &b| block.0[a].abs().total_cmp(&block.0[b].abs())).unwrap();
        if block.0[lane] == 0.0 && index % 16 != 0 {
            continue;
        }
        let slope = block.0[lane] / positions.len() as f32;
        let [below, above, _] = [-STEP, 2.0 * STEP, -STEP].map(|shift| {
            model.blocks[index].0[lane] += shift;
            measure(&model, &samples)[0] / positions.len() as f64
        });
        let gap = ((above - below) as f32 / (2.0 * STEP) - slope).abs();
        // A neuron that crosses its ceiling within the step blurs a slope a little.
        assert!(gap < 0.1 * slope.abs() + 1e-3, "block {index}");
        (miss, size) = (miss + gap, size + slope.abs());
    }
    assert!(miss < 0.02 * size, "{miss} of {size}");
}

#[test]
fn a_larger_model_that_adopts_a_network_scores_as_the_engine_does() {
    let positions = random_positions(150);
    for (small, large) in [
        (Size::plain(128), Size { width: 256, input_buckets: 1, ..FULL }),
        (Size { input_buckets: 4, ..Size::plain(64) }, FULL),
        (FULL, Size { width: 192, ..FULL }),
    ] {
        let network = Network::from_bytes(&model(small).export(300)).unwrap();
        let mut larger = model(large);
        larger.adopt(&network);
        let evaluator = Evaluator::Network(network);
        // The engine rounds an extended network's sums.
        let bar = if small.is_extended { 2.5 } else { 1.1 };
        for (position, score) in positions.iter().zip(scores(&larger, &positions)) {
            assert!((evaluator.evaluate(position) as f32 - score).abs() < bar, "{position}");
        }
    }
}

#[test]
fn new_neurons_learn_from_the_first_step_and_each_in_its_own_way() {
    let mut larger = model(FULL);
    larger.adopt(&Network::from_bytes(&model(Size::plain(64)).export(300)).unwrap());
    let shape = larger.shape;
    let slopes = gradient(&larger, &samples(shape, &random_positions(50))).blocks;
    let twins = slopes[shape.biases().start + 1].0.as_chunks::<2>().0;
    assert!(twins.iter().filter(|[first, second]| first * second < 0.0).count() > 3);
}

#[test]
fn what_one_bucket_learns_reaches_the_others() {
    let mut model = model(FULL);
    let (before, mut optimiser) = (model.clone(), Optimiser::new(model.clone()));
    let gap =
        |model: &Model, block: usize| (model.blocks[block].0[0] - before.blocks[block].0[0]).abs();
    optimiser.compose(&mut model, |it| &it.weights);
    assert!((0..model.blocks.len()).all(|block| gap(&model, block) < 1e-6));

    let mut gradients = [Model::zero(model.shape)];
    gradients[0].blocks[0] = Block([1000.0; BLOCK]);
    optimiser.step(&mut gradients, Step { rate: 0.01, decay: 0.0, averaging: 1.0 });
    optimiser.compose(&mut model, |it| &it.weights);
    // Red's general on its first post, there in the next bucket, on its next post; Black's general.
    let moved = [0, 692, 2, 1].map(|row| gap(&model, model.shape.placement(row).start));
    assert_eq!(moved.map(|it| (100.0 * it).round() as u8), [3, 2, 1, 0]);
}

#[test]
fn training_carries_on_exactly_after_a_kill() {
    let folder = folder_of_games(&["--seed=1", "--games=40"]);
    let path = |name: &str| folder.path().join(name);
    let train = |name: &str, epochs: &str| {
        train_command(&path(name), &["--width=64", "--input-buckets=4", "-j2", "--epochs", epochs])
    };
    train("whole", "6").run().unwrap();
    train("resumed", "6").run_until(4).unwrap();
    assert!(train("resumed", "7").run().unwrap_err().to_string().contains("other settings"));
    train("resumed", "6").run().unwrap();
    assert_eq!(fs::read(path("whole")).unwrap(), fs::read(path("resumed")).unwrap());
}

#[test]
fn training_lowers_the_loss_on_unseen_games_and_holds_the_scale() {
    let mut games = self_play("1", "160");
    games.hold_out(self_play("2", "160"));
    assert_eq!((games.training.len(), games.held_out.len()), (160, 160));

    // The built-in network with its scores cut to a third has something to learn from any games.
    let mut first = Model::of(&Network::built_in());
    for block in (0..BUCKETS).flat_map(|bucket| first.shape.readout(bucket, 0)) {
        first.blocks[block].0.iter_mut().for_each(|weight| *weight /= 3.0);
    }
    first.scale = 300.0;
    let timid = Evaluator::Network(Network::from_bytes(&first.export(300)).unwrap());
    let labels = Labels { result_percent: 0, hindsight_percent: 0 };
    let recipe = Recipe { labels, epochs: 8, rate: 0.0002, decay: 0.0, seed: 0, threads: 1 };
    let trained = trained(recipe, &games, first);
    assert!(trained.losses[1] < 0.5 * trained.losses[0], "{:?}", trained.losses);

    let positions = learnt_positions(&games.held_out, labels);
    let scale = trained.held_scale();
    let held = Evaluator::Network(Network::from_bytes(&trained.export(scale)).unwrap());
    let [before, after] = [timid, held].map(|evaluator| {
        positions.iter().map(|it| f64::from(evaluator.evaluate(it).abs())).sum::<f64>()
    });
    assert!(scale < 250 && (after / before - 1.0).abs() < 0.15, "{scale}: {before} to {after}");
}

#[test]
fn a_trained_model_quantises_closely() {
    // A few steps take the built-in network's weights off the integers, as real training does.
    let games = self_play("1", "40");
    let labels = Labels { result_percent: 15, hindsight_percent: 80 };
    let recipe = Recipe { labels, epochs: 8, rate: 0.002, decay: 0.0, seed: 0, threads: 1 };
    let trained = trained(recipe, &games, Model::of(&Network::built_in()));

    let positions = learnt_positions(&self_play("2", "40").training, labels);
    let file = trained.export(trained.model.scale as u16);
    let evaluator = Evaluator::Network(Network::from_bytes(&file).unwrap());
    let (mut miss, mut size) = (0.0, 0.0);
    for (position, score) in positions.iter().zip(scores(&trained.model, &positions)) {
        // The engine gives 0 by rule to a leader with no attacker.
        let quantised = evaluator.evaluate(position);
        if quantised != 0 {
            (miss, size) = (miss + (quantised as f32 - score).abs(), size + score.abs());
        }
    }
    assert!(miss < 0.01 * size, "{miss} of {size}");
}

#[test]
fn a_second_layer_is_exported_in_the_units_of_the_format() {
    let shape = Shape::new(Size { hidden: HIDDEN, ..Size::plain(64) }).unwrap();
    let mut model = Model::zero(shape);
    model.blocks.fill(Block([0.25; BLOCK]));
    let network = Network::from_bytes(&model.export(300)).unwrap();
    let [output, hidden] = [0, HIDDEN].map(|reader| shape.readout(BUCKETS - 1, reader).start);
    let blocks =
        [output, hidden, shape.output_biases(), shape.hidden_biases(), shape.hidden_outputs()];
    assert_eq!(blocks.map(|block| network.parts().2[block][0]), [128, 64, 4080, 2032, 1020]);
}

/// A checkpoint of this version after five epochs.
fn checkpoint_file(version: u8, numbers: impl Iterator<Item = f32>) -> Vec<u8> {
    let words = [77, 5].into_iter().chain(numbers.map(f32::to_bits));
    let body: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    [&b"CHUHE-CK"[..], &[version, 0], &checksum(&body).to_le_bytes(), &body].concat()
}

#[test]
fn a_checkpoint_of_version_2_gives_its_network_in_the_shapes_that_its_options_meant() {
    let folder = folder_of_games(&["--seed=1", "--games=4"]);
    let path = |name: &str| folder.path().join(name);
    let extended = Size { width: 64, input_buckets: 4, is_extended: true, ..Size::plain(0) };
    let extended_flags = &["--width=64", "--input-buckets=4", "--extended"][..];
    let sizes = [(Size::plain(128), &[][..]), (Size::plain(64), &["--width=64"])];
    for (size, flags) in sizes.into_iter().chain([(extended, extended_flags)]) {
        for hidden in [0, HIDDEN] {
            // Weights that the file holds exactly leave its biases nothing to make up for.
            let mut model = model(Size { hidden, ..size });
            model.blocks[model.shape.readout(0, 0).start].0[0] = 1.0;
            model.adopt(&Network::from_bytes(&model.export(300)).unwrap());
            let mut optimiser = Optimiser::new(model.clone());
            optimiser.compose(&mut model, |it| &it.average);
            let blocks = optimiser.parameters.iter().map(|it| it.average);
            let blocks = blocks.flat_map(|it| [it, Block::ZERO, Block::ZERO, it]);
            fs::write(path("net.checkpoint"), checkpoint_file(2, blocks.flat_map(|it| it.0)))
                .unwrap();

            // At a rate of zero epochs 6 and 7 change nothing. The stop between them leaves a
            // checkpoint of today's version in the old shape.
            let train = train_command(&path("net"), &[&["--epochs=7", "--rate=0"], flags].concat());
            train.run_until(6).unwrap();
            train.run().unwrap();
            assert!(fs::read(path("net")).unwrap() == model.export(300), "{:?}", model.shape);
            assert_eq!(fs::exists(path("net.checkpoint")).unwrap(), hidden > 0);
        }
    }
}

#[test]
fn checkpoints_of_versions_1_and_2_are_carried_on() {
    let count = (1224 + 1 + 8 + 1 + 14) * BLOCK;
    let layouts = [(1, 3, [67, 67, count + 134, count + 135]), (2, 4, [259, 451, 323, 387])];
    for (version, arrays, expected) in layouts {
        let folder = tempfile::tempdir().unwrap();
        let restore = |numbers: usize, parameters: &mut [_]| {
            let path = folder.path().join("old");
            fs::write(&path, checkpoint_file(version, (0..numbers).map(|it| it as f32))).unwrap();
            Checkpoint::open(&path)?.restore(0, parameters)
        };

        let mut parameters = Optimiser::new(model(Size::plain(64))).parameters;
        assert_eq!(restore(arrays * count, &mut parameters).unwrap(), 5);
        let second = parameters[1];
        let found = [second.weights, second.average, second.moments[0], second.moments[1]];
        assert_eq!(found.map(|block| block.0[3] as usize), expected);
        let mut wider = Optimiser::new(model(Size::plain(128))).parameters;
        for (numbers, parameters, cause) in [
            (arrays * count, &mut wider, "other settings"),
            (arrays * count + 1, &mut parameters, "damaged"),
        ] {
            assert!(restore(numbers, parameters).unwrap_err().to_string().contains(cause));
        }
    }
}

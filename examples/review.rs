//! Lists the bad moves of each game in a file:
//! `cargo run --release --example review -- examples/game.pgn`.

use std::error::Error;
use std::fs::File;

use chuhe::engine::Engine;
use chuhe::notation::Notation;
use chuhe::record::Reader;
use chuhe::review::{Review, title};
use chuhe::search::Limits;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a game file")?;
    let mut engine = Engine::default();
    for record in Reader::new(File::open(path)?) {
        let record = record.map_err(|error| error.to_string())?;
        println!("{}", title(&record));
        let review = Review::of(&record.to_game(), &mut engine, Limits::nodes(50_000));
        for verdict in &review.verdicts {
            let Some(mark) = verdict.mark else { continue };
            let position = &verdict.position;
            let played = Notation::Wxf.write_move(position, verdict.mv);
            let better = Notation::Wxf.write_line(position, &verdict.best_line);
            let (side, number) = (verdict.side(), position.move_number());
            println!("  {side}'s move {number}, {played}{} Better: {better}", mark.symbol());
        }
    }
    Ok(())
}

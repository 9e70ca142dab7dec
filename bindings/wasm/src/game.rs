//! `Game`.

use std::cell::OnceCell;

use chuhe::board::{Move, Square};
use chuhe::json;
use chuhe::notation::Notation;
use chuhe::record::Record;
use chuhe::rules::{self, RuleSet, Rules};
use js_sys::Array;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::values::{self, Answer, error, named, plain, within};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Options {
    notation: Option<String>,
    rules: Option<String>,
    red_must_vary: bool,
    no_capture_limit: Option<u32>,
}

thread_local! {
    /// To make a JavaScript string takes far longer than to generate its move.
    static COORDINATES: Vec<OnceCell<JsValue>> = vec![OnceCell::new(); Square::COUNT.pow(2)];
}

fn coordinates(mv: Move) -> JsValue {
    let index = mv.from.index() * Square::COUNT + mv.to.index();
    COORDINATES.with(|all| all[index].get_or_init(|| mv.to_string().into()).clone())
}

fn notation(name: Option<String>) -> Answer<Notation> {
    Ok(named(name.as_deref())?.unwrap_or_default())
}

/// A position with the moves that led to it. Moves are read in any notation.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Game {
    pub(crate) inner: rules::Game,
    notation: Notation,
}

impl Game {
    pub(crate) fn read(&self, text: &str) -> Answer<Move> {
        self.notation.read_move(self.inner.position(), text).map_err(error)
    }
}

#[wasm_bindgen]
impl Game {
    /// From a FEN, EPD or `startpos`, with any `moves ...` after it.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "string")] position: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "GameOptions")] options: JsValue,
    ) -> Answer<Game> {
        let options: Options = values::options(&options)?;
        let mut rules =
            Rules::from(named::<RuleSet>(options.rules.as_deref())?.unwrap_or_default());
        rules.red_must_vary = options.red_must_vary;
        let limit = within("noCaptureLimit", options.no_capture_limit, 1..=u32::MAX)?;
        rules.no_capture_limit = limit.unwrap_or(rules.no_capture_limit);
        let notation = notation(options.notation)?;
        let setup = notation.read_position(position.as_deref().unwrap_or("startpos"));
        Ok(Self { inner: setup.map_err(error)?.game.with_rules(rules), notation })
    }

    /// The main line of a record, played to its end.
    #[wasm_bindgen(js_name = fromRecord)]
    pub fn from_record(
        #[wasm_bindgen(unchecked_param_type = "Partial<GameRecord>")] record: JsValue,
    ) -> Answer<Game> {
        let record = json::read_game(&values::json_text(&record)?).map_err(error)?;
        Ok(Self { inner: record.to_game(), notation: Notation::default() })
    }

    /// The game as a file would hold it, with the ruling as its result.
    #[wasm_bindgen(js_name = toRecord, unchecked_return_type = "GameRecord")]
    pub fn to_record(&self) -> Answer {
        plain(&json::game(&Record::from_game(&self.inner).map_err(error)?))
    }

    /// Plays one move, and returns it in coordinates.
    #[wasm_bindgen(unchecked_return_type = "string")]
    pub fn play(&mut self, text: &str) -> Answer {
        let mv = self.read(text)?;
        self.inner.play(mv).map_err(error)?;
        Ok(coordinates(mv))
    }

    /// Plays all of a list of moves, numbered or not, or none of it.
    #[wasm_bindgen(js_name = playLine)]
    pub fn play_line(&mut self, text: &str) -> Answer<()> {
        let moves = self.notation.read_line(self.inner.position(), text).map_err(error)?;
        let mut game = self.inner.clone();
        moves.into_iter().try_for_each(|mv| game.play(mv)).map_err(error)?;
        self.inner = game;
        Ok(())
    }

    /// Takes back the latest move, if there is one, and returns it.
    #[wasm_bindgen(js_name = takeBack)]
    pub fn take_back(&mut self) -> Option<String> {
        self.inner.take_back().map(|mv| mv.to_string())
    }

    /// The moves that can be played now, by default in coordinates.
    #[wasm_bindgen(js_name = legalMoves, unchecked_return_type = "string[]")]
    pub fn legal_moves(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Notation")] notation: Option<String>,
    ) -> Answer<Array> {
        let write = |notation: Notation, mv: Move| match notation {
            Notation::Iccs => coordinates(mv),
            _ => notation.write_move(self.inner.position(), mv).into(),
        };
        let notation = self::notation(notation)?;
        Ok(self.inner.legal_moves().into_iter().map(|mv| write(notation, mv)).collect())
    }

    /// Whether the text names exactly one legal move.
    #[wasm_bindgen(js_name = isLegal)]
    pub fn is_legal(&self, text: &str) -> bool {
        self.notation.read_move(self.inner.position(), text).is_ok()
    }

    /// The moves so far, by default in coordinates.
    pub fn moves(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Notation")] notation: Option<String>,
    ) -> Answer<Vec<String>> {
        let moves: Vec<Move> = self.inner.moves().collect();
        Ok(self::notation(notation)?.write_moves(&self.inner.start(), &moves))
    }

    /// A legal move in another notation, without playing it.
    #[wasm_bindgen(js_name = writeMove)]
    pub fn write_move(
        &self,
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "Notation")] notation: String,
    ) -> Answer<String> {
        Ok(self::notation(Some(notation))?.write_move(self.inner.position(), self.read(text)?))
    }

    /// The ruling on the position now, or null while the game goes on.
    #[wasm_bindgen(unchecked_return_type = "Outcome | null")]
    pub fn outcome(&self) -> Answer {
        plain(&self.inner.outcome().map(
            |it| json!({"result": it.result(), "winner": it.winner, "reason": it.reason.to_string()}),
        ))
    }

    /// The moves of a repetition, each with its class and its victims.
    #[wasm_bindgen(unchecked_return_type = "LoopMove[]")]
    pub fn explain(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Notation")] notation: Option<String>,
    ) -> Answer {
        plain(&json::explanation(&self.inner, named(notation.as_deref())?.unwrap_or(Notation::Wxf)))
    }

    /// The position now.
    #[wasm_bindgen(getter)]
    pub fn fen(&self) -> String {
        self.inner.position().to_string()
    }

    /// Whose turn it is.
    #[wasm_bindgen(getter = sideToMove, unchecked_return_type = "Side")]
    pub fn side_to_move(&self) -> Answer {
        plain(&self.inner.position().side_to_move())
    }

    /// Whether the side to move is in check.
    #[wasm_bindgen(getter = inCheck)]
    pub fn in_check(&self) -> bool {
        self.inner.in_check()
    }

    /// A game that goes on independently.
    pub fn copy(&self) -> Game {
        self.clone()
    }
}

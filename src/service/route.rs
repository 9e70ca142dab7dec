//! The name of each request, so that every host of the page answers the same ones.

use super::{Refusal, Search, files, games};

type Work<T> = fn(&[u8]) -> Result<T, Refusal>;

/// One kind of request.
#[derive(Clone, Copy, Debug)]
pub struct Route(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Play,
    Game(Work<String>),
    Pgn,
    Open(Option<usize>),
    Salvage(usize),
    Search(Work<Search>),
}

/// What a request comes to.
#[derive(Debug)]
pub enum Answer {
    /// One value.
    Json(String),
    /// The text of a file.
    Text(String),
    /// Work for an engine.
    Search(Box<Search>),
}

impl Route {
    /// The route with a name such as `open`, and a query such as `game=2`, if there is one.
    ///
    /// # Errors
    /// If the query is malformed.
    pub fn find(name: &str, query: Option<&str>) -> Result<Option<Self>, Refusal> {
        Ok(Some(Self(match name {
            "play" => Kind::Play,
            "game" => Kind::Game(games::unfold),
            "explain" => Kind::Game(games::explain),
            "export" => Kind::Game(files::export),
            "pgn" => Kind::Pgn,
            "open" => Kind::Open(query.map(game_number).transpose()?),
            "salvage" => Kind::Salvage(game_number(query.unwrap_or_default())?),
            "choose" => Kind::Search(Search::choose),
            "draw" => Kind::Search(Search::draw),
            "analyze" => Kind::Search(Search::analyze),
            "review" => Kind::Search(Search::review),
            _ => return Ok(None),
        })))
    }

    /// Whether it takes a file or a game with its variations, which may be large and take long.
    pub fn takes_file(self) -> bool {
        !matches!(self.0, Kind::Play | Kind::Search(_))
    }

    /// Answers a request with this body.
    ///
    /// # Errors
    /// With the reason why not.
    pub fn answer(self, body: &[u8]) -> Result<Answer, Refusal> {
        match self.0 {
            Kind::Play => games::play(body).map(Answer::Json),
            Kind::Game(work) => work(body).map(Answer::Json),
            Kind::Pgn => files::pgn(body).map(Answer::Text),
            Kind::Open(number) => files::open(body, number).map(Answer::Json),
            Kind::Salvage(number) => files::salvage(body, number).map(Answer::Json),
            Kind::Search(check) => check(body).map(|search| Answer::Search(search.into())),
        }
    }
}

fn game_number(query: &str) -> Result<usize, Refusal> {
    let number = query.strip_prefix("game=").and_then(|number| number.parse().ok());
    number.ok_or_else(|| Refusal::new("expected a query such as `game=1`"))
}

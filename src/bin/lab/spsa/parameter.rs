//! Which numbers of the search are tuned, from where, and how far at a time.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Failure;

/// No value goes further from zero.
const MAX_VALUE: i32 = 1_000_000;
const SYNTAX: &str =
    "expected NAME[=START][,step=N][,min=N][,max=N], such as null_min_depth=4,max=6";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub start: i32,
    /// How far the last pair's two engines lie to either side of the value. 0 holds it still.
    pub step: f64,
    pub min: i32,
    pub max: i32,
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, start, step, min, max } = self;
        write!(f, "{name}={start},step={step:.2},min={min},max={max}")
    }
}

/// What the user asks for one parameter or, if the name ends in `*`, for all that begin alike.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    name: String,
    start: Option<i32>,
    step: Option<f64>,
    min: Option<i32>,
    max: Option<i32>,
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split(',').map(|part| match part.split_once('=') {
            Some((key, value)) => (key.trim(), Some(value.trim())),
            None => (part.trim(), None),
        });
        let (name, start) = parts.next().filter(|(name, _)| !name.is_empty()).ok_or(SYNTAX)?;
        let start = start.map(whole_number).transpose()?;
        let mut choice = Self { name: name.into(), start, ..Self::default() };
        for part in parts {
            match part {
                ("step", Some(text)) if choice.step.is_none() => choice.step = Some(step(text)?),
                ("min", Some(text)) if choice.min.is_none() => {
                    choice.min = Some(whole_number(text)?);
                }
                ("max", Some(text)) if choice.max.is_none() => {
                    choice.max = Some(whole_number(text)?);
                }
                _ => return Err(SYNTAX.into()),
            }
        }
        Ok(choice)
    }
}

/// Reads `12_000` too, as the source spells it.
fn whole_number(text: &str) -> Result<i32, String> {
    let number = text.replace('_', "").parse().ok();
    let number = number.filter(|number| (-MAX_VALUE..=MAX_VALUE).contains(number));
    number.ok_or(format!("`{text}` is not a whole number within {MAX_VALUE} of zero"))
}

fn step(text: &str) -> Result<f64, String> {
    let step = text.parse().ok().filter(|step| (0.0..=MAX_VALUE.into()).contains(step));
    step.ok_or(format!("`{text}` is not a step from 0 to {MAX_VALUE}"))
}

impl Choice {
    /// How closely this names the parameter, if at all.
    fn closeness(&self, name: &str) -> Option<usize> {
        match self.name.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix).then_some(prefix.len()),
            None => (self.name == name).then_some(usize::MAX),
        }
    }

    fn parameter(&self, name: &str, default: i32, step_percent: u8) -> Result<Parameter, Failure> {
        let start = self.start.unwrap_or(default);
        // Many parameters are divisors or depths, so none crosses zero unless told that it may.
        let min = self.min.unwrap_or(if start > 0 { 1 } else { -MAX_VALUE });
        let max = self.max.unwrap_or(if start < 0 { -1 } else { MAX_VALUE });
        if !(min..=max).contains(&start) {
            return Err(format!("{name} starts at {start}, outside {min} to {max}").into());
        }
        let step = match self.step {
            Some(step) => step,
            None if start == 0 => {
                return Err(format!("{name} starts at 0, so it needs a step: {name},step=N").into());
            }
            None => (f64::from(start.abs() * i32::from(step_percent)) / 100.0).max(1.0),
        };
        Ok(Parameter { name: name.into(), start, step, min, max })
    }
}

/// The chosen ones of the `known` names and defaults, in their order. Of several choices that fit
/// a parameter, the closest holds.
pub fn choose(
    known: &[(&str, i32)],
    choices: &[Choice],
    step_percent: u8,
) -> Result<Vec<Parameter>, Failure> {
    for (index, choice) in choices.iter().enumerate() {
        if known.iter().all(|(name, _)| choice.closeness(name).is_none()) {
            let names: Vec<_> = known.iter().map(|&(name, _)| name).collect();
            let (name, names) = (&choice.name, names.join(", "));
            return Err(format!("no parameter is called `{name}`; there are {names}").into());
        }
        if choices[..index].iter().any(|earlier| earlier.name == choice.name) {
            return Err(format!("{} is given twice", choice.name).into());
        }
    }
    let chosen = known.iter().filter_map(|&(name, default)| {
        let fitting = choices.iter().filter(|choice| choice.closeness(name).is_some());
        let closest = fitting.max_by_key(|choice| choice.closeness(name))?;
        Some(closest.parameter(name, default, step_percent))
    });
    let parameters = chosen.collect::<Result<Vec<_>, _>>()?;
    if parameters.iter().all(|parameter| parameter.step == 0.0 || parameter.min == parameter.max) {
        return Err("every parameter is held still, so there is nothing to tune".into());
    }
    Ok(parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(words: &str) -> Result<Vec<String>, Failure> {
        let known = [("cut_base", 800), ("cut_depth", 3), ("malus", -50), ("offset", 0)];
        let choices = words.split(' ').map(str::parse).collect::<Result<Vec<_>, _>>()?;
        Ok(choose(&known, &choices, 20)?.iter().map(Parameter::to_string).collect())
    }

    #[test]
    fn steps_and_bounds_follow_the_start_unless_given() {
        assert_eq!(
            chosen("offset,step=2.5 malus cut_base=1_000,max=1200 cut_*").unwrap(),
            [
                "cut_base=1000,step=200.00,min=1,max=1200",
                "cut_depth=3,step=1.00,min=1,max=1000000",
                "malus=-50,step=10.00,min=-1000000,max=-1",
                "offset=0,step=2.50,min=-1000000,max=1000000",
            ]
        );
    }

    #[test]
    fn each_fault_is_named() {
        for (words, cause) in [
            ("cut", "no parameter is called `cut`; there are cut_base, cut_depth"),
            ("x*", "no parameter is called `x*`"),
            ("malus malus=-3", "given twice"),
            ("malus,min=0", "outside 0 to -1"),
            ("*", "offset starts at 0"),
            ("malus,step=0 cut_depth,min=3,max=3", "nothing to tune"),
            ("malus=1.5", "not a whole number"),
            ("malus=-2147483648", "not a whole number"),
            ("malus,step=nan", "not a step"),
            ("malus,step=1,step=2", "expected NAME"),
            ("malus,offset", "expected NAME"),
            ("=4", "expected NAME"),
        ] {
            let message = chosen(words).unwrap_err().to_string();
            assert!(message.contains(cause), "{words}: {message}");
        }
    }
}

//! Every number of the search that games may tune.
//!
//! Each is a constant, except with the feature `tune`, where `CHUHE_TUNE=name=value:name=value`
//! overrides it. Margins are in Eval's units, reductions in [`PLY`]ths and factors in percent.

/// One ply of reduction.
pub(super) const PLY: i32 = 1024;

macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                {
                    static VALUE: std::sync::LazyLock<i32> =
                        std::sync::LazyLock::new(|| overridden(stringify!($name)).unwrap_or($value));
                    *VALUE
                }
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*

        /// Each number's name and built-in value.
        #[cfg(any(feature = "lab", feature = "tune"))]
        pub fn tunables() -> &'static [(&'static str, i32)] {
            &[$((stringify!($name), $value)),*]
        }
    };
}

/// # Panics
/// On a misspelt setting, which would otherwise make a match test nothing.
#[cfg(feature = "tune")]
fn overridden(wanted: &str) -> Option<i32> {
    let settings = std::env::var("CHUHE_TUNE").ok()?;
    settings.split_terminator(':').find_map(|setting| {
        let known =
            setting.split_once('=').filter(|(name, _)| tunables().iter().any(|it| it.0 == *name));
        let parsed = known.and_then(|(name, value)| Some((name, value.parse().ok()?)));
        let (name, value) = parsed.unwrap_or_else(|| panic!("CHUHE_TUNE: bad setting `{setting}`"));
        (name == wanted).then_some(value)
    })
}

tunable! {
    aspiration_min_depth = 4;
    aspiration_window = 17;
    /// What a move that changes nothing else takes off its side's Eval, by handing over the turn.
    tempo = 40;

    razoring_base = 440;
    /// Times the square of the depth.
    razoring_margin = 310;
    reverse_futility_max_depth = 9;
    reverse_futility_margin = 64;
    /// These come off the margin: always, when Eval is improving, and after the opponent has
    /// lowered its own.
    reverse_futility_relief = 20;
    reverse_futility_improving = 68;
    reverse_futility_slip = 35;
    reverse_futility_floor = 25;
    /// In 16ths of the correction.
    reverse_futility_correction = 12;
    null_min_depth = 3;
    null_base_reduction = 5;
    /// Each such lead over beta takes one more ply off the null move's search.
    null_eval_step = 192;
    probcut_min_depth = 5;
    probcut_margin = 190;
    probcut_improving = 45;
    iir_min_depth = 4;

    /// With the square of the depth, the moves after which quiet ones are skipped.
    late_move_base = 6;
    /// Times that square, in 16ths.
    late_move_slope = 21;
    futility_max_depth = 8;
    futility_base = 78;
    futility_margin = 103;
    capture_futility_margin = 90;
    /// For each ply of depth. Too small a margin does great harm once the tables have filled.
    history_prune_margin = 9000;
    quiet_exchange_margin = 50;
    capture_exchange_margin = 185;
    /// The capture history that widens the SEE margin by one.
    capture_exchange_history = 52;
    quiescence_futility_margin = 200;
    /// For the history of a capture that cuts off.
    quiescence_bonus = 60;
    /// In 16ths, as is the next.
    quiescence_blend = 9;
    fail_high_blend = 19;

    singular_min_depth = 6;
    /// In sixteenths for each ply of depth.
    singular_margin = 18;
    double_extension_margin = 20;
    triple_extension_margin = 100;

    reduction_min_depth = 2;
    reduction_base = 820;
    /// Times the logarithms of the depth and of the move's number.
    reduction_slope = 346;
    reduction_pv = 1024;
    reduction_off_pv = 900;
    reduction_cut_node = 1421;
    reduction_not_improving = 760;
    reduction_table_capture = 800;
    reduction_capture = 1074;
    reduction_check = 1600;
    reduction_refuted_children = 800;
    /// The TT's value is no more than alpha.
    reduction_table_low = 800;
    /// The TT's depth is no less than the node's.
    reduction_table_deep = 1000;
    /// For each unit of correction.
    reduction_correction = 4;
    /// For each unit that a quiet move adds to Eval.
    reduction_gain = 6;
    /// The history that takes one ply off a reduction.
    reduction_history = 12_000;
    deeper_research_margin = 50;
    shallower_research_margin = 14;
    /// The parent's least reduction for which a ply is given back.
    hindsight_deeper_reduction = 3;
    /// The gain of Eval by its move that gives that ply back.
    hindsight_deeper_margin = 40;
    /// The loss of Eval by the parent's reduced move that takes one more ply off.
    hindsight_shallower_margin = 35;
    alpha_raise_max_depth = 14;

    history_bonus_slope = 203;
    history_bonus_max = 1800;
    history_malus_slope = 220;
    history_malus_max = 1800;
    eval_history_slope = 14;
    eval_history_max = 1000;
    /// Shares of a bonus and weights are in 16ths.
    prior_move_share = 17;
    prior_butterfly_share = 11;
    early_move_share = 8;
    table_cut_share = 12;
    research_share = 12;
    continuation_weight = 13;
    far_continuation_weight = 6;
    capture_history_weight = 16;
    correction_weight = 15;
    continuation_correction_weight = 16;
    check_bonus = 9000;
    chariot_threat_bonus = 16_000;
    minor_threat_bonus = 10_000;

    /// The moves over which a clock is spread.
    time_horizon = 40;
    /// The moves that come off it for each strong piece that is gone, in 16ths.
    time_stage_slope = 18;
    time_soft_share = 150;
    time_hard_share = 500;
    /// How far the stability of the best move and its score may scale the soft limit.
    time_scaling = 100;

    /// What the root side gives up for a repetition that a harsher referee would call its loss.
    disputed_draw_penalty = 300;
}

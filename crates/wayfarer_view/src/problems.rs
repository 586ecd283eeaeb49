use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{LoadStatus, Severity};

use crate::{
    Control, Controls, Focus, ViewSystems,
    menu::CAN_QUIT,
    ui::{
        Canvas, Layer, Look, column, cover,
        scroller::{Edge, Scroll, Scroller},
    },
};

/// The log has them all.
const MOST_SHOWN: usize = 50;

/// Shows the errors of a game that fails to load, and of a broken edit while it runs.
#[derive(Debug, Default)]
pub struct ProblemsPlugin;

impl Plugin for ProblemsPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<Problems>().add_systems(
            Update,
            (
                respond.in_set(ViewSystems::Respond),
                (gather.run_if(resource_changed::<LoadStatus>), draw)
                    .chain()
                    .in_set(ViewSystems::Draw),
            ),
        );
    }
}

#[derive(Resource, Default)]
struct Problems {
    report: Option<Arc<Report>>,
    dismissed: bool,
}

#[derive(PartialEq, Eq)]
struct Report {
    rendered: Vec<(Severity, String)>,
    count: usize,
    /// There is no earlier version to go on playing.
    fatal: bool,
}

#[derive(Component)]
struct ProblemList;

fn gather(status: Res<LoadStatus>, mut problems: ResMut<Problems>) {
    if status.is_loading() {
        problems.dismissed = false;
        return;
    }
    let mut found: Vec<_> = status.problems().collect();
    found.sort_by_key(|problem| problem.severity != Severity::Error);
    let has_errors = found
        .first()
        .is_some_and(|it| it.severity == Severity::Error);
    let report = has_errors.then(|| {
        let shown = found.iter().take(MOST_SHOWN);
        Arc::new(Report {
            rendered: shown.map(|it| (it.severity, it.render(false))).collect(),
            count: found.len(),
            fatal: !status.is_ready(),
        })
    });
    if problems.report != report {
        *problems = Problems {
            report,
            dismissed: false,
        };
    }
}

fn respond(
    mut controls: ResMut<Controls>,
    mut problems: ResMut<Problems>,
    mut list: Single<&mut Scroller, With<ProblemList>>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some(scroll) = controls.take_with(Focus::Problems, Scroll::read) {
        list.scroll(scroll);
    }
    let fatal = problems.report.as_ref().is_some_and(|report| report.fatal);
    match controls.take(Focus::Problems) {
        Some(Control::Up) => _ = list.scroll(Scroll::Lines(2.0)),
        Some(Control::Down) => _ = list.scroll(Scroll::Lines(-2.0)),
        Some(Control::Menu) if fatal && CAN_QUIT => _ = exit.write(AppExit::error()),
        Some(Control::Menu | Control::Confirm) if !fatal => problems.dismissed = true,
        _ => {}
    }
}

fn draw(
    problems: Res<Problems>,
    mut controls: ResMut<Controls>,
    look: Look,
    mut canvas: Canvas<Arc<Report>>,
) {
    let report = problems.report.clone().filter(|_| !problems.dismissed);
    controls.claim(Focus::Problems, report.is_some());
    canvas.show(&look, Layer::Problems, report, |root, report| {
        let theme = &look.theme;
        let (title, hint) = if report.fatal {
            ("view.problems.failed", "view.problems.failed_hint")
        } else {
            ("view.problems.edit", "view.problems.edit_hint")
        };
        let page = Node {
            padding: look.pad(1.2, 0.8),
            row_gap: look.em(0.6),
            ..cover()
        };
        let backdrop = BackgroundColor(theme.background);
        root.spawn((page, backdrop)).with_children(|page| {
            page.spawn(look.text(look.word(title), 1.3, theme.danger));
            Scroller::spawn(page, &look, Edge::Top, ProblemList, |list| {
                for (severity, rendered) in &report.rendered {
                    draw_problem(list, &look, *severity, rendered);
                }
                let count = report.count - report.rendered.len();
                if count > 0 {
                    let more = look.fill("view.problems.more", &[("count", &count)]);
                    list.spawn(look.text(more, 0.8, theme.dim));
                }
            });
            if CAN_QUIT || !report.fatal {
                let hint = look.fill(hint, &[("key", &look.key_name(Control::Menu))]);
                page.spawn(look.text(hint, 0.8, theme.dim));
            }
        });
    });
}

fn draw_problem(list: &mut ChildSpawnerCommands, look: &Look, severity: Severity, rendered: &str) {
    let theme = &look.theme;
    let colour = match severity {
        Severity::Error => theme.danger,
        _ => theme.accent,
    };
    let mono = |text: &str, colour, linebreak| {
        let (font, height, colour) = look.style(0.64, colour);
        let font = font.with_font(theme.mono_font.clone());
        let layout = TextLayout::linebreak(linebreak);
        (Text::new(text), font, height, colour, layout)
    };
    let card = Node {
        padding: look.pad(0.6, 0.4),
        border: UiRect::left(look.em(0.15)),
        overflow: Overflow::clip_x(),
        ..column()
    };
    let paint = (BackgroundColor(theme.panel), BorderColor::all(colour));
    list.spawn((card, paint)).with_children(|card| {
        for (index, line) in rendered.lines().enumerate() {
            let margin = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
            // A quoted line and the marks under it would part company if they wrapped.
            card.spawn(match margin.chars().next() {
                _ if index == 0 => mono(line, colour, LineBreak::WordOrCharacter),
                Some('|') if line.starts_with(' ') && margin.contains('^') => {
                    mono(line, colour, LineBreak::NoWrap)
                }
                Some('|') => mono(line, theme.text, LineBreak::NoWrap),
                Some('=') => mono(line, theme.accent, LineBreak::WordOrCharacter),
                _ => mono(line, theme.dim, LineBreak::WordOrCharacter),
            });
        }
    });
}

//! A finger on the screen: a tap clicks, and a drag steers on a map and scrolls anywhere else.

use bevy::{
    ecs::system::SystemParam,
    input::touch::TouchPhase,
    prelude::*,
    ui::{CalculatedClip, UiGlobalTransform},
};

use super::{Control, Controls, Focus, Press};
use crate::ui::list::RowOf;

// In logical pixels.
const SHORTEST_DRAG: f32 = 14.0;
const DRAG_OF_LINE: f32 = 24.0;
const DRAG_TO_RUN: f32 = 80.0;
/// The origin of a longer drag follows the finger, so that turning back stays quick.
const LONGEST_DRAG: f32 = 100.0;

/// The first finger that is down. Others are ignored.
pub(super) struct Finger {
    id: u64,
    origin: Vec2,
    /// The part that had the focus as it came down.
    part: Focus,
    is_on_list: bool,
    has_moved: bool,
    heading: Option<Control>,
}

pub(super) fn read(
    mut inputs: MessageReader<TouchInput>,
    mut down: Local<Option<Finger>>,
    rows: Rows,
    mut controls: ResMut<Controls>,
) {
    for input in inputs.read() {
        if input.phase == TouchPhase::Started {
            down.get_or_insert(Finger {
                id: input.id,
                origin: input.position,
                part: controls.front(),
                is_on_list: rows.at(input.position, controls.focus()).is_some(),
                has_moved: false,
                heading: None,
            });
        }
        let Some(finger) = down.as_mut().filter(|it| it.id == input.id) else {
            continue;
        };
        finger.has_moved |= finger.origin.distance(input.position) >= SHORTEST_DRAG;
        match input.phase {
            TouchPhase::Moved if finger.part == Focus::Map => {
                finger.steer(input.position, &mut controls);
            }
            TouchPhase::Moved => finger.scroll(input.position, &mut controls),
            TouchPhase::Started => {}
            TouchPhase::Ended | TouchPhase::Canceled => {
                if input.phase == TouchPhase::Ended && !finger.has_moved {
                    let row = rows.at(finger.origin, controls.focus());
                    controls.push(Press::Click(finger.origin, row));
                }
                if finger.has_moved && finger.part == Focus::Map {
                    finger.steer(finger.origin, &mut controls);
                }
                *down = None;
            }
        }
    }
}

impl Finger {
    fn steer(&mut self, place: Vec2, controls: &mut Controls) {
        let drag = (place - self.origin).clamp_length_max(LONGEST_DRAG);
        self.origin = place - drag;
        let heading = match (drag.x.abs() > drag.y.abs(), drag.x > 0.0, drag.y > 0.0) {
            _ if drag.length() < SHORTEST_DRAG => None,
            (true, true, _) => Some(Control::Right),
            (true, false, _) => Some(Control::Left),
            (false, _, true) => Some(Control::Down),
            (false, _, false) => Some(Control::Up),
        };
        self.turn(heading, controls);
        controls.hold(Control::Run, drag.length() >= DRAG_TO_RUN);
    }

    fn turn(&mut self, heading: Option<Control>, controls: &mut Controls) {
        if self.heading == heading {
            return;
        }
        if let Some(earlier) = std::mem::replace(&mut self.heading, heading) {
            controls.hold(earlier, false);
        }
        if let Some(heading) = heading {
            controls.hold(heading, true);
            // A dialogue that opens during the drag must not take this for a choice of row.
            if controls.front() == Focus::Map {
                controls.press(heading);
            }
        }
    }

    fn scroll(&mut self, place: Vec2, controls: &mut Controls) {
        while (place.y - self.origin.y).abs() >= DRAG_OF_LINE {
            let way = (place.y - self.origin.y).signum();
            self.origin.y += way * DRAG_OF_LINE;
            controls.push(match self.is_on_list {
                true => Press::DragRows(way),
                // A notch of the wheel is three lines.
                false => Press::Scroll(way / 3.0),
            });
        }
    }
}

/// Finds the row under a finger. Bevy's `Interaction` misses a tap that begins and ends in one frame.
#[derive(SystemParam)]
pub(super) struct Rows<'w, 's> {
    all: Query<
        'w,
        's,
        (
            &'static RowOf,
            &'static ComputedNode,
            &'static UiGlobalTransform,
            Option<&'static CalculatedClip>,
        ),
    >,
}

impl Rows<'_, '_> {
    fn at(&self, place: Vec2, part: Focus) -> Option<usize> {
        self.all.iter().find_map(|(row, node, transform, clip)| {
            let point = place / node.inverse_scale_factor;
            let is_hit = node.contains_point(*transform, point)
                && clip.is_none_or(|it| it.clip.contains(point));
            (row.part == part && is_hit).then_some(row.index)
        })
    }
}

//! Maps of ten tiles by six, each of which uses one feature of Tiled's drawing.

use std::path::Path;

use image::{DynamicImage, Rgba, RgbaImage};

/// No two of its pixels are alike, so that any shift or flip shows. Each is two pixels wide and high.
fn gradient(width: u32, height: u32, blue: u8, alpha: u8) -> RgbaImage {
    let level = |at: u32, side: u32| (at / 2 * 510 / side) as u8;
    RgbaImage::from_fn(width, height, |x, y| {
        Rgba([level(x, width), level(y, height), blue, alpha])
    })
}

pub fn write_pictures(folder: &Path) {
    let mut keyed = gradient(32, 32, 200, 255);
    for (_, _, pixel) in keyed.enumerate_pixels_mut().filter(|(x, y, _)| x > y) {
        *pixel = Rgba([255, 0, 255, 255]);
    }
    for (name, picture) in [
        ("ground.png", gradient(38, 38, 90, 255)),
        ("wide.png", gradient(32, 16, 255, 255)),
        ("tall.png", gradient(24, 40, 0, 255)),
        ("mist.png", gradient(32, 32, 160, 100)),
        ("keyed.png", keyed),
    ] {
        picture.save(folder.join(name)).unwrap();
    }
    let smooth = RgbaImage::from_fn(32, 32, |x, y| Rgba([100 + x as u8, 60 + y as u8, 200, 255]));
    for name in ["photo.jpg", "photo.bmp"] {
        DynamicImage::from(smooth.clone())
            .to_rgb8()
            .save(folder.join(name))
            .unwrap();
    }
}

const X: u32 = 1 << 31;
const Y: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;
const WIDE: u32 = 5;
const TALL: u32 = 6;
const MIST: u32 = 7;
/// The first id of a map's own tileset.
const OWN: u32 = 8;

/// `own` has the attributes and contents of a third tileset.
fn map(attributes: &str, own: (&str, &str), layers: &str) -> String {
    let ground = (0..60).map(|it| (1 + (it + it / 10) % 4).to_string());
    let (ground, (own_attributes, own)) = (ground.collect::<Vec<_>>().join(","), own);
    format!(
        r#"<map orientation="orthogonal" width="10" height="6" tilewidth="16" tileheight="16" {attributes}>
        <tileset firstgid="1" name="ground" tilewidth="16" tileheight="16" margin="2" spacing="2"><image source="ground.png"/></tileset>
        <tileset firstgid="{WIDE}" name="props" tilewidth="32" tileheight="40">
            <tile id="0"><image source="wide.png"/></tile>
            <tile id="1"><image source="tall.png"/></tile>
            <tile id="2"><image source="mist.png"/></tile>
        </tileset>
        <tileset firstgid="{OWN}" name="own" tilewidth="16" tileheight="16" {own_attributes}>{own}</tileset>
        <layer width="10" height="6"><data encoding="csv">{ground}</data></layer>
        {layers}</map>"#
    )
}

fn plain(layers: &str) -> String {
    map("", ("", ""), layers)
}

fn layer(attributes: &str, tiles: &[(usize, usize, u32)]) -> String {
    let mut ids = [0; 60];
    tiles.iter().for_each(|&(x, y, id)| ids[y * 10 + x] = id);
    let ids = ids.map(|it| it.to_string()).join(",");
    format!(
        r#"<layer width="10" height="6" {attributes}><data encoding="csv">{ids}</data></layer>"#
    )
}

fn objects(attributes: &str, objects: &[(u32, i32, i32, &str)]) -> String {
    let object = |(id, x, y, more): &(u32, i32, i32, &str)| {
        format!(r#"<object gid="{id}" x="{x}" y="{y}" {more}/>"#)
    };
    format!(
        "<objectgroup {attributes}>{}</objectgroup>",
        objects.iter().map(object).collect::<String>()
    )
}

/// Each map's name and text. One that Tiled 1.8 cannot draw comes with another that, by Tiled's
/// reference, looks the same.
pub fn all() -> Vec<(String, String, Option<String>)> {
    let flips = [
        0,
        X,
        Y,
        X | Y,
        DIAGONAL,
        DIAGONAL | X,
        DIAGONAL | Y,
        DIAGONAL | X | Y,
    ];
    let flipped = |id| {
        (0..8)
            .map(|n| (n % 4 * 2 + 1, n / 4 * 3 + 2, id | flips[n]))
            .collect::<Vec<_>>()
    };
    let grove = [
        (1, 2, TALL),
        (2, 2, WIDE),
        (3, 2, TALL),
        (1, 3, WIDE),
        (2, 3, TALL),
        (3, 4, MIST),
        (4, 4, TALL),
    ];
    let heap = [
        (TALL, 20, 70, ""),
        (WIDE, 10, 50, ""),
        (TALL | X, 30, 60, ""),
        (WIDE | Y, 36, 60, ""),
    ];
    let turned = [
        (WIDE, 20, 20, r#"rotation="90""#),
        (TALL | X, 70, 50, r#"rotation="-30" width="24" height="40""#),
        (WIDE, 150, 50, r#"rotation="180" width="48" height="24""#),
    ];
    let wide = r#"<tile id="0"><image source="wide.png"/></tile>"#;
    let shifted = format!(r#"<tileoffset x="6" y="-4"/>{wide}"#);
    let doubled = [
        (OWN, 40, 70, r#"width="64" height="32""#),
        (OWN, 110, 30, r#"rotation="90""#),
    ];
    let image =
        |attributes, image| format!("<imagelayer {attributes}><image {image}/></imagelayer>");
    let chunk = |x, y, id: u32| {
        format!(
            r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#,
            vec![id.to_string(); 256].join(",")
        )
    };
    let infinite = format!(
        r#"<layer width="9" height="9"><data encoding="csv">{}{}</data></layer>{}"#,
        chunk(-16, -16, 2),
        chunk(0, 0, 3 | X),
        objects("", &[(TALL, -40, 20, "")])
    );
    let mut same = vec![
        ("flips".into(), plain(&layer("", &flipped(1)))),
        ("large-flips".into(), plain(&layer("", &flipped(WIDE)))),
        ("topdown".into(), plain(&objects("", &heap))),
        (
            "index".into(),
            plain(&objects(r#"draworder="index""#, &heap)),
        ),
        ("rotation".into(), plain(&objects("", &turned))),
        (
            "offsets".into(),
            map(
                "",
                ("", &shifted),
                &(layer("", &[(0, 1, OWN)]) + &objects(r#"offsetx="3" offsety="5""#, &doubled)),
            ),
        ),
        (
            "alignment".into(),
            map(
                "",
                (r#"objectalignment="top""#, wide),
                &objects("", &doubled),
            ),
        ),
        (
            "opacity".into(),
            plain(&format!(
                r#"{}<group opacity="0.5">{}</group>"#,
                layer(r#"opacity="0.6""#, &flipped(4)),
                objects("", &heap)
            )),
        ),
        (
            "tint".into(),
            plain(&layer(r##"tintcolor="#ff8040""##, &flipped(4))),
        ),
        (
            "trans".into(),
            map(
                "",
                ("", r#"<image source="keyed.png" trans="ff00ff"/>"#),
                &(layer("", &flipped(OWN))
                    + &image(
                        r#"offsetx="120" offsety="8""#,
                        r#"source="keyed.png" trans="ff00ff""#,
                    )),
            ),
        ),
        (
            "repeat".into(),
            plain(&image(
                r#"repeatx="1" offsetx="8" offsety="40""#,
                r#"source="mist.png""#,
            )),
        ),
        (
            "jpeg-and-bmp".into(),
            map(
                "",
                ("", r#"<image source="photo.bmp"/>"#),
                &(layer("", &flipped(OWN + 3)) + &image("", r#"source="photo.jpg""#)),
            ),
        ),
        (
            "grown".into(),
            map(
                "",
                (
                    r#"tilecount="1" columns="1""#,
                    r#"<image source="keyed.png" width="16" height="16"/>"#,
                ),
                &layer("", &flipped(OWN + 2)),
            ),
        ),
        (
            "infinite".into(),
            map(r#"infinite="1""#, ("", ""), &infinite),
        ),
    ];
    for order in ["right-down", "right-up", "left-down", "left-up"] {
        same.push((
            order.into(),
            map(
                &format!(r#"renderorder="{order}""#),
                ("", ""),
                &layer("", &grove),
            ),
        ));
    }

    let mist = r#"<tile id="0"><image source="keyed.png"/></tile>"#;
    let newer = [
        (
            "object-opacity",
            plain(&objects("", &[(TALL, 20, 70, r#"opacity="0.25""#)])),
            plain(&objects(r#"opacity="0.25""#, &[(TALL, 20, 70, "")])),
        ),
        (
            "render-size",
            map(
                "",
                (r#"tilerendersize="grid""#, mist),
                &layer("", &[(2, 2, OWN)]),
            ),
            map(
                "",
                ("", mist),
                &objects("", &[(OWN, 32, 48, r#"width="16" height="16""#)]),
            ),
        ),
        (
            "fill-mode",
            map(
                "",
                (r#"fillmode="preserve-aspect-fit""#, wide),
                &objects("", &[(OWN, 20, 80, r#"width="64" height="64""#)]),
            ),
            plain(&objects("", &[(WIDE, 20, 64, r#"width="64" height="32""#)])),
        ),
    ];
    let same = same.into_iter().map(|(name, text)| (name, text, None));
    same.chain(newer.map(|(name, text, older)| (name.into(), text, Some(older))))
        .collect()
}

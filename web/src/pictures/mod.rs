//! Every picture: each a function from a pass's plain data to SVG.
//!
//! They share a canvas with its legend (`canvas`), a byte ruler (`ruler`), a heading and a text
//! equivalent (`words`) and the selection (`linked`). Colours are left to `www/pictures.css`.

mod bits;
mod blocks;
mod canvas;
mod counter;
mod flow;
mod gallery;
mod graph;
mod kernel;
mod lanes;
mod linked;
mod ruler;
mod viewport;
mod words;

use oword::passes::Picture;
use oword::passes::coalesce::Direction;

pub use flow::flow;
pub use gallery::Pictures;
pub use linked::Pointing;

/// The name of the tab that shows pictures of this kind.
pub fn title(picture: &Picture) -> &'static str {
    match picture {
        Picture::Blocks(group) if group.direction == Direction::Store => "Block stores",
        Picture::Blocks(_) => "Block loads",
        Picture::Lanes(_) => "Lanes",
        Picture::Counter(_) => "Counter",
        Picture::Switch(_) => "Switch bits",
        Picture::Kernel(_) => "Kernel",
    }
}

//! The control flow before and after a stage, side by side.

use std::rc::Rc;

use oword::ir::Inst;
use oword::report::flow::Graphs;
use yew::prelude::*;

use super::graph::GraphView;
use super::linked::{Linked, Pointing};

/// `lit` is sorted.
pub fn flow(graphs: &Graphs, lit: &Rc<[Inst]>, pointing: &Pointing) -> Html {
    let sides = match &graphs.after {
        Some(after) => vec![("Before", &graphs.before), ("After", after)],
        None => vec![("Unchanged", &graphs.before)],
    };
    html! {
        <Linked class="flow" {lit} pointing={pointing.clone()}>
            for (title, graph) in sides { <GraphView {title} graph={graph.clone()} /> }
        </Linked>
    }
}

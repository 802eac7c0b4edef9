//! The control flow before and after a stage, side by side.

use std::rc::Rc;

use oword::ir::Inst;
use oword::report::flow::Graphs;
use yew::prelude::*;

use super::graph::GraphView;
use super::linked::Linked;

#[derive(Properties, PartialEq)]
pub struct FlowProps {
    pub graphs: Rc<Graphs>,
    /// Sorted.
    pub lit: Rc<[Inst]>,
    pub on_hover: Callback<Vec<Inst>>,
    pub on_select: Callback<Vec<Inst>>,
}

#[component]
pub fn Flow(FlowProps { graphs, lit, on_hover, on_select }: &FlowProps) -> Html {
    html! {
        <Linked class="flow" {lit} {on_hover} {on_select}>
            if let Some(after) = &graphs.after {
                <GraphView title="Before" graph={graphs.before.clone()} />
                <GraphView title="After" graph={after.clone()} />
            } else {
                <GraphView title="Unchanged" graph={graphs.before.clone()} />
            }
        </Linked>
    }
}

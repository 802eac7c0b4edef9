//! The data behind the picture: foreseen where it can be, and sampled where it cannot.

use crate::generator::TARGET;
use crate::recorded::{cases, function};
use crate::*;
use oword::passes::Picture;
use oword::passes::mve::{AccessPicture, Form};

fn pictures(text: &str, function: &str) -> Vec<AccessPicture> {
    let lanes = |picture| if let Picture::Lanes(picture) = picture { picture } else { panic!("{picture:?}") };
    explain(text, SAFE, function).stages.remove(0).pictures.into_iter().map(lanes).collect()
}

/// The picture of a loop that gathers at `index`, under `mask`.
fn looping(index: &str, mask: &str) -> AccessPicture {
    let text = format!(
        "{TARGET}define void @f(ptr %base, i32 %n) {{
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
          %iv = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %iv.next, %loop ]
          {index}
          %mask = {mask}
          %p = getelementptr i32, ptr %base, <4 x i32> %index
          %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> %mask, <4 x i32> zeroinitializer)
          store <4 x i32> %v, ptr %base, align 4
          %iv.next = add <4 x i32> %iv, splat (i32 4)
          %i.next = add i32 %i, 1
          %more = icmp ult i32 %i.next, 9
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }}"
    );
    pictures(&text, "f").remove(0)
}

fn addresses(picture: &AccessPicture, round: usize) -> Vec<i32> {
    picture.rounds[round].lanes.iter().map(|lane| lane.address).collect()
}

const ALL: &str = "icmp eq <4 x i32> zeroinitializer, zeroinitializer";
const TIMES_THREE: &str = "%index = mul <4 x i32> %iv, splat (i32 3)";

#[test]
fn a_constant_stride_needs_no_run() {
    let picture = looping(TIMES_THREE, ALL);
    assert_eq!((picture.form, picture.immediate, &picture.sample), (Form::WriteBack, 48, &None));
    assert_eq!([addresses(&picture, 0), addresses(&picture, 3)], [[0, 12, 24, 36], [144, 156, 168, 180]]);
    assert_eq!(picture.moved[0].text, TIMES_THREE);
}

#[test]
fn masks_come_from_a_sample_run() {
    let picture = looping(TIMES_THREE, "call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 4)");
    assert!(picture.sample.is_some());
    let lanes_on =
        picture.rounds.iter().map(|round| round.lanes.iter().filter(|lane| lane.is_on.unwrap()).count());
    assert_eq!(lanes_on.collect::<Vec<_>>(), [4, 3, 2, 1]);
    assert_eq!(addresses(&picture, 1), [48, 60, 72, 84]);
}

#[test]
fn a_sample_shows_lanes_that_are_off() {
    let text = oword_tests::read(fixture("cases/mve-gather-scatter/predicated-wild-lane.ll"));
    let lanes = pictures(&text, "gather").remove(0).rounds.remove(0).lanes;
    assert!(
        [true, false].iter().all(|&is_on| lanes.iter().any(|lane| lane.is_on == Some(is_on))),
        "{lanes:?}"
    );
}

#[test]
fn offsets_come_from_a_sample_run() {
    let index =
        "%reversed = shufflevector <4 x i32> %iv, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
        %index = add <4 x i32> %reversed, splat (i32 -5)";
    let picture = looping(index, ALL);
    assert_eq!((picture.form, picture.immediate, picture.sample.is_some()), (Form::Immediate, -20, true));
    assert_eq!(picture.rounds[1].lanes.iter().map(|lane| lane.offset).collect::<Vec<_>>(), [7, 6, 5, 4]);
    assert_eq!(addresses(&picture, 1), [8, 4, 0, -4]);
}

#[test]
fn every_lowered_access_of_the_cases_has_its_lanes() {
    for_each(&cases(), |case| {
        let output = lowered(&case.text);
        for name in case.records.iter().map(function) {
            let pictures = pictures(&case.text, name);
            assert_eq!(pictures.len(), decisions(&output, name).0.as_array().unwrap().len());
            assert!(pictures.iter().all(|picture| !picture.rounds.is_empty()), "@{name} of {}", case.file);
        }
    });
}

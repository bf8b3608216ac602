//! Cues in scripts where they are not words of their own: Korean, Japanese, Chinese and Thai.

use crate::citations::lexicon::Cue;
use crate::citations::text::Span;

/// The first that fits wins. A final space means the end of a word.
const PARTICLES: &[(Option<Cue>, &str)] = &[
    (None, "不同,不仅,不过,非常,未来,无论,非同期,なければ,しかない"),
    (Some(Cue::NotAnywhere), "않,없,못,아니,아닙,아닌,불가,ない,ません,なかっ,なく,不,没,未,无,無し,ไม่"),
    (Some(Cue::Break), "지만 ,으며 ,하고 ,했고 ,되고 ,었고 ,는데 ,但是"),
    (Some(Cue::Purpose), "때문,원인,ため,ので,原因,因为,由于,导致"),
    (Some(Cue::Wish), "좋겠,예정,계획,ほしい,欲しい,予定,希望,计划"),
    (Some(Cue::FromSuffix), "에서 ,에서는 ,부터 ,から"),
    (Some(Cue::ToSuffix), "으로 ,로 ,에게 ,까지 ,まで,へ,に"),
    (Some(Cue::PlaceSuffix), "에 "),
    (Some(Cue::SubjectSuffix), "이 ,가 ,が"),
    (Some(Cue::ObjectSuffix), "을 ,를 ,を"),
    (Some(Cue::From), "从"),
    (Some(Cue::To), "到,至,改为"),
];

pub fn find(text: &str) -> Vec<(Span, Cue)> {
    let (mut found, mut next) = (Vec::new(), 0);
    if text.is_ascii() {
        return found;
    }
    for (at, _) in text.char_indices().filter(|(_, c)| crate::citations::terms::is_unspaced(*c)) {
        let rest = &text[at..];
        // Alone, 안 is "not"; in a word it is a syllable.
        let alone = rest.starts_with("안 ") && text[..at].ends_with(' ');
        let listed = PARTICLES.iter().find_map(|(cue, marks)| {
            marks.split(',').find(|mark| rest.starts_with(mark)).map(|mark| (*cue, mark.len()))
        });
        let particle = if alone { Some((Some(Cue::NotAnywhere), "안".len())) } else { listed };
        if let Some((cue, length)) = particle.filter(|_| at >= next) {
            next = at + length;
            found.extend(cue.map(|cue| (at..next, cue)));
        }
    }
    found
}

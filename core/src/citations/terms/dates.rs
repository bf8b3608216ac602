//! Dates and times of day, as people and git write them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Cursor, Value};

/// English, then German, French, Spanish, Portuguese, Italian and Russian.
const MONTHS: [&str; 12] = [
    "january jan januar janvier enero janeiro gennaio января",
    "february feb februar février febrero fevereiro febbraio февраля",
    "march mar märz mars marzo março марта",
    "april apr avril abril aprile апреля",
    "may mai mayo maio maggio мая",
    "june jun juni juin junio junho giugno июня",
    "july jul juli juillet julio julho luglio июля",
    "august aug août agosto августа",
    "september sep sept septembre septiembre setembro settembre сентября",
    "october oct oktober octobre octubre outubro ottobre октября",
    "november nov novembre noviembre novembro ноября",
    "december dec dezember décembre diciembre dezembro dicembre декабря",
];

pub fn is_month(word: &str) -> bool {
    month_named(&word.to_lowercase()).is_some()
}

pub fn month_named(lower: &str) -> Option<u8> {
    static NAMED: LazyLock<FxHashMap<&str, u8>> = LazyLock::new(|| {
        MONTHS.iter().zip(1..).flat_map(|(names, month)| names.split(' ').map(move |name| (name, month))).collect()
    });
    NAMED.get(lower).copied()
}

/// A date or time that starts with a digit.
pub fn from_digits(cursor: &mut Cursor) -> Option<Value> {
    let readers = [year_first, east_asian, year_last, day_then_month, time];
    readers.into_iter().find_map(|read| cursor.attempt(read))
}

/// "March 9, 2021", "Nov 9 10:12:44 2021", "March 2021", or "March" alone. The cursor is past the name.
pub fn from_month(cursor: &mut Cursor, name: &str, month: u8) -> Option<(Value, Option<Value>)> {
    let capitalised = name.starts_with(char::is_uppercase);
    let day = cursor.attempt(|cursor| {
        cursor.eat(".");
        let day = (cursor.spaces() && (capitalised || name != "may")).then(|| day(cursor))??;
        (cursor.at_boundary() && !cursor.0.starts_with('%')).then_some(day)
    });
    let time = cursor.attempt(|cursor| (day.is_some() && cursor.spaces()).then(|| time(cursor))?);
    let year = cursor.attempt(trailing_year);
    let in_full = MONTHS[usize::from(month) - 1].split(' ').next().is_some_and(|full| full.eq_ignore_ascii_case(name));
    let stands_alone = capitalised && in_full && name != "May";
    (day.is_some() || year.is_some() || stands_alone).then_some((Value::Date { year, month, day }, time))
}

/// 2021-03-09, 2021/3/9, 2021.03.09 and 2021-03. With dots and no padding it is a version.
fn year_first(cursor: &mut Cursor) -> Option<Value> {
    let year = year(cursor)?;
    let separator = ["-", "/", "."].into_iter().find(|separator| cursor.eat(separator))?;
    let month_digits = cursor.digits();
    let day_digits = cursor.attempt(|cursor| (cursor.eat(separator) && cursor.at_digit()).then(|| cursor.digits()));
    let month = in_range(month_digits, 1, 12)?;
    let Some(day_digits) = day_digits else {
        // "2010-11" is as likely a span of years.
        let certain = separator == "-" && month_digits.len() == 2 && u16::from(month) != (year + 1) % 100;
        return (certain && cursor.at_boundary()).then_some(Value::Date { year: Some(year), month, day: None });
    };
    let padded = month_digits.len() == 2 && day_digits.len() == 2;
    let has_time = cursor.attempt(|cursor| (cursor.eat("T") && cursor.at_digit()).then_some(())).is_some();
    let day = Some(in_range(day_digits, 1, 31)?);
    ((padded || separator != ".") && (has_time || cursor.at_boundary())).then_some(Value::Date {
        year: Some(year),
        month,
        day,
    })
}

/// 2021년 3월 9일 and 2021年3月9日, with or without the year or the day.
fn east_asian(cursor: &mut Cursor) -> Option<Value> {
    fn marked<T>(cursor: &mut Cursor, marks: &[&str], read: impl Fn(&mut Cursor) -> Option<T>) -> Option<T> {
        cursor.attempt(|cursor| {
            cursor.spaces();
            let part = read(cursor)?;
            cursor.spaces();
            marks.iter().any(|mark| cursor.eat(mark)).then_some(part)
        })
    }
    let year = marked(cursor, &["년", "年"], year);
    let month = marked(cursor, &["월", "月"], |cursor| in_range(cursor.digits(), 1, 12))?;
    let day = marked(cursor, &["일", "日", "号"], day);
    Some(Value::Date { year, month, day })
}

/// 09.03.2021 and 25/03/2021. Nothing says which is the month in 03/09/2021, so it only equals itself.
fn year_last(cursor: &mut Cursor) -> Option<Value> {
    let first = in_range(cursor.digits(), 1, 31)?;
    let separator = ["/", ".", "-"].into_iter().find(|separator| cursor.eat(separator))?;
    let second = in_range(cursor.digits(), 1, 31)?;
    cursor.expect(separator)?;
    let year = Some(year(cursor).filter(|_| cursor.at_boundary())?);
    Some(match (first, second) {
        (day, month @ ..=12) if day > 12 || day == month || separator == "." => {
            Value::Date { year, month, day: Some(day) }
        }
        (month @ ..=12, day @ 13..) => Value::Date { year, month, day: Some(day) },
        _ => Value::Identifier,
    })
}

/// "9 March 2021", "9th of March", "9. März 2021", "9 de marzo de 2021", "09-Mar-2021".
fn day_then_month(cursor: &mut Cursor) -> Option<Value> {
    let day = Some(day(cursor)?);
    let dashed = cursor.eat("-");
    cursor.eat(".");
    (cursor.spaces() || dashed).then_some(())?;
    let _ = cursor.eat("of ") || cursor.eat("de ");
    let name = cursor.letters();
    let month = month_named(&name.to_lowercase()).filter(|_| cursor.at_boundary())?;
    let year = cursor.attempt(|cursor| if dashed && cursor.eat("-") { year(cursor) } else { trailing_year(cursor) });
    // In "Python 3 may break", "may" is no month.
    (year.is_some() || name != "may").then_some(Value::Date { year, month, day })
}

fn time(cursor: &mut Cursor) -> Option<Value> {
    let sixtieths = |cursor: &mut Cursor| {
        cursor.expect(":")?;
        in_range(Some(cursor.digits()).filter(|digits| digits.len() == 2)?, 0, 59)
    };
    let mut hour = in_range(cursor.digits(), 0, 23)?;
    let minute = sixtieths(cursor)?;
    let second = cursor.attempt(sixtieths);
    cursor.attempt(|cursor| (cursor.eat(".") && !cursor.digits().is_empty()).then_some(()));
    cursor.eat("Z");
    let afternoon = cursor.attempt(|cursor| {
        cursor.spaces();
        let index = ["am", "AM", "a.m", "pm", "PM", "p.m"].into_iter().position(|half| cursor.eat(half))?;
        cursor.at_boundary().then_some(index > 2)
    });
    if let Some(afternoon) = afternoon {
        hour = hour % 12 + if afternoon { 12 } else { 0 };
    }
    Some(Value::Time { hour, minute, second })
}

fn trailing_year(cursor: &mut Cursor) -> Option<u16> {
    let _ = cursor.eat(",") || cursor.eat(".");
    cursor.spaces().then_some(())?;
    let _ = cursor.eat("of ") || cursor.eat("de ");
    year(cursor).filter(|_| cursor.at_boundary())
}

fn year(cursor: &mut Cursor) -> Option<u16> {
    let digits = cursor.digits();
    digits.parse().ok().filter(|year| digits.len() == 4 && (1000..2200).contains(year))
}

fn day(cursor: &mut Cursor) -> Option<u8> {
    let day = in_range(cursor.digits(), 1, 31)?;
    let _ = ["st", "nd", "rd", "th", "er"].into_iter().any(|suffix| cursor.eat(suffix));
    Some(day)
}

fn in_range(digits: &str, low: u8, high: u8) -> Option<u8> {
    digits.parse().ok().filter(|number| digits.len() <= 2 && (low..=high).contains(number))
}

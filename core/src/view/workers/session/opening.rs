//! Reads a link or files for the page, which then decides whether to show them.

use crate::document::{Document, is_document};
use crate::import::log::join;
use crate::pipeline::Pipeline;
use crate::view::workers::replica::Texts;
use crate::view::{ChosenFile, Opened, Opening, PageDocument, Text};

pub(super) fn open(opening: Opening, texts: &mut Texts) -> Result<Opened, String> {
    texts.fresh.clear();
    let files = match opening {
        Opening::Link(link) => {
            return Ok(whole(Document::from_link(&link).map_err(|it| it.to_string())?, texts));
        }
        Opening::Files(files) => files,
    };
    let read = |ChosenFile { name, id }| match texts.store.read(&id) {
        Ok(text) => Ok((name, text)),
        Err(cause) => Err(format!("`{name}` cannot be read: {cause}")),
    };
    let mut files = files.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    if files.len() > 1 && files.iter().any(|(_, text)| is_document(text)) {
        let reason =
            "a link or a saved file has its own steps, so it cannot be one of several files";
        return Err(reason.to_owned());
    }
    // Two files are one step from the first to the second, and more are the steps of a log.
    let second = (files.len() == 2).then(|| files.remove(1).1);
    let input = if files.len() == 1 { files.remove(0).1 } else { join(&files) };
    if let Some(document) = Document::read(&input) {
        return Ok(whole(document?, texts));
    }
    let mut text = |text| Text::new(text, &mut |id, text| texts.keep(id, text));
    Ok(Opened::Program { input: text(input), second_file: second.map(text) })
}

fn whole(mut document: Document, texts: &mut Texts) -> Opened {
    // A preset may have meant other passes to the release that stored it.
    let expanded = |text: &str| Pipeline::parse(text).ok().map(|pipeline| pipeline.to_string());
    let stored = expanded(&document.pipeline);
    document.view.typed_pipeline.take_if(|typed| {
        stored.is_none() || expanded(typed).is_some_and(|typed| Some(typed) != stored)
    });
    Opened::Document(PageDocument::new(document, &mut |id, text| texts.keep(id, text)).into())
}

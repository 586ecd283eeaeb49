//! Puts a WebAssembly program's similar functions side by side, which makes it a tenth smaller once
//! it is compressed. Bevy has thousands of near copies, and gzip looks back only 32 KiB.

use std::convert::Infallible;

use wasm_encoder::{
    CodeSection, FunctionSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// The opcodes in which near copies most often differ: `block`, those of locals, `i32.const` and `i32.add`.
const INCIDENTAL: [u8; 6] = [0x02, 0x20, 0x21, 0x22, 0x41, 0x6a];

/// The same program, with its functions in the order of their opcodes.
pub fn sort(program: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(program) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => {
                let operators = body.get_operators_reader()?.into_iter_with_offsets();
                let opcodes = operators.map(|it| it.map(|(_, offset)| program[offset]));
                let mut opcodes = opcodes.collect::<Result<Vec<_>, _>>()?;
                opcodes.retain(|it| !INCIDENTAL.contains(it));
                bodies.push((opcodes, body.as_bytes()));
            }
            _ => {}
        }
    }
    let mut old_places: Vec<_> = (0..bodies.len()).collect();
    old_places.sort_by_key(|&place| &bodies[place]);
    let mut new_places = vec![0; bodies.len()];
    for (new, &old) in (0..).zip(&old_places) {
        new_places[old] = new;
    }
    let (mut module, mut order) = (
        Module::new(),
        Order {
            imported,
            old_places,
            new_places,
        },
    );
    order.parse_core_module(&mut module, Parser::new(0), program)?;
    Ok(module.finish())
}

struct Order {
    /// Imported functions have the first indices, and keep them.
    imported: u32,
    /// For each function in the new order, where it was.
    old_places: Vec<usize>,
    /// For each function in the old order, where it goes.
    new_places: Vec<u32>,
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(match index.checked_sub(self.imported) {
            Some(place) => self.imported + self.new_places[place as usize],
            None => index,
        })
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for &place in &self.old_places {
            functions.function(types[place]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for place in self.old_places.clone() {
            self.parse_function_body(code, bodies[place].clone())?;
        }
        Ok(())
    }
}

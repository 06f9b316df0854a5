/** What a page runs once a reader unfolds a tree or tries values. It is the same code as `explain --given`. */
import {readBook, type BookFile} from './book-file.js';
import {Book} from './book.js';
import {Given, type GivenValues} from './given.js';
import {withMains} from './leaves.js';
import {tellingFirst} from './need-groups.js';
import {toOutline, type Outline} from './outline.js';
import {trace, WHOLE} from './trace.js';

export function openPlans(file: BookFile): (plan: number, values: GivenValues) => Outline {
  const book = new Book(readBook(file));
  return (plan, values) => {
    const outline = toOutline(trace(book, plan, new Given(values), WHOLE), book);
    return {...outline, lines: withMains(outline.lines, book), needs: tellingFirst(outline.needs)};
  };
}

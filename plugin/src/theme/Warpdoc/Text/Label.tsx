import type {ReactNode} from 'react';
import Name, {LongestUnbroken} from '@theme/Warpdoc/Text/Name';

export interface Props {
  children: string;
}

const LONGEST_WORD = 14;

/** The text of an entry's narrow left column, in which a name breaks between its words. */
export default function Label({children}: Props): ReactNode {
  return (
    <LongestUnbroken.Provider value={LONGEST_WORD}>
      <Name>{children}</Name>
    </LongestUnbroken.Provider>
  );
}

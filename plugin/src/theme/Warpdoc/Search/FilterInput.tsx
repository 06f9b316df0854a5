import type {ReactNode} from 'react';

export interface Props {
  label: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

/** The box whose text narrows a list on the page. */
export default function FilterInput({label, placeholder, value, onChange}: Props): ReactNode {
  return (
    <input
      className="wd-input"
      type="search"
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

import type {ReactNode} from 'react';
import type {RouteConfig} from 'react-router-config';
import renderRoutes from '@docusaurus/renderRoutes';
import NotFoundContent from '@theme/NotFound/Content';

export interface Props {
  route: RouteConfig;
}

/** The page, among a folder's routes, that the address names. */
export default function Outlet({route}: Props): ReactNode {
  return renderRoutes([...route.routes!, {render: () => <NotFoundContent />}]);
}

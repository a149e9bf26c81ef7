/// <reference types="vite/client" />
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { queryClient } from './components/api.ts';
import './components/base.css';
import './components/components.css';
import { Dashboard } from './app/dashboard.tsx';
import { ThemeProvider } from './app/theme-provider.tsx';

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      {/* Controls are bound to the URL, so navigation must render synchronously. */}
      <BrowserRouter useTransitions={false}>
        <ThemeProvider>
          <Dashboard />
        </ThemeProvider>
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);

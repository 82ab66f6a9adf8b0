package br.turma;

import java.io.*;
import java.util.*;

public class Loteria {
    static StreamTokenizer entrada = new StreamTokenizer(new BufferedInputStream(System.in));

    static int ler() throws IOException {
        entrada.nextToken();
        return (int) entrada.nval;
    }

    public static void main(String[] args) throws IOException {
        for (int n = ler(), c = ler(), k = ler(); n > 0; n = ler(), c = ler(), k = ler()) {
            int[] vezes = new int[k];
            for (int i = 0; i < n * c; i++) vezes[ler() - 1]++;
            int menor = Arrays.stream(vezes).min().getAsInt();
            StringJoiner linha = new StringJoiner(" ");
            for (int i = 0; i < k; i++) if (vezes[i] == menor) linha.add("" + (i + 1));
            System.out.println(linha);
        }
    }
}
